//! Which models the owner has chosen. Any program may know that; only the agent can call one.

use crate::{Result, Settings};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Local,
    Claude,
    Qwen,
}

impl Provider {
    pub fn name(self) -> &'static str {
        ["openai", "anthropic", "local", "claude", "qwen"][self as usize]
    }

    /// The setting that holds its API key, if it needs one.
    pub fn key(self) -> Option<&'static str> {
        match self {
            Self::OpenAi => Some("OPENAI_API_KEY"),
            Self::Anthropic => Some("ANTHROPIC_API_KEY"),
            Self::Local | Self::Claude | Self::Qwen => None,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "openai" => Self::OpenAi,
            "anthropic" => Self::Anthropic,
            "local" | "ollama" | "llama.cpp" | "llamacpp" => Self::Local,
            "claude" | "claude-cli" | "claude-code" => Self::Claude,
            "qwen" | "qwen-cli" | "qwen-code" => Self::Qwen,
            _ => return None,
        })
    }
}

impl Settings {
    /// In order of preference, without those that lack their key.
    pub fn providers(&self) -> Result<Vec<Provider>> {
        let chosen = self.get("MODEL_PROVIDER").unwrap_or("openai anthropic").to_lowercase();
        let names = chosen.split([',', ';', ' ']).filter(|name| !["", "none"].contains(name));
        let providers: Option<Vec<Provider>> = names.map(Provider::named).collect();
        let providers = providers.ok_or_else(|| {
            self.mistyped("MODEL_PROVIDER", "a list of openai, anthropic, local, claude and qwen, or none")
        })?;
        let is_own_server = |key| self.get(key).is_some_and(|url| !url.contains("//api.openai.com"));
        let usable = |provider| match provider {
            Provider::OpenAi if !self.is_set("OPENAI_API_KEY") => ["OPENAI_BASE_URL", "LOCAL_BASE_URL"]
                .into_iter()
                .any(is_own_server)
                .then_some(Provider::Local),
            Provider::Anthropic => self.is_set("ANTHROPIC_API_KEY").then_some(provider),
            other => Some(other),
        };
        let mut usable: Vec<Provider> = providers.into_iter().filter_map(usable).collect();
        usable.dedup();
        Ok(usable)
    }
}
