use runner::{Context, Result};
use serde_json::{Value, json};
use std::path::Path;
use vault_core::notes::{Handbook, front_matter};
use vault_core::{At, moves};

const HANDBOOK: &str = include_str!("../../vault/Company_Handbook.md");
/// Named one by one, because the folder that they come from may be someone's real vault.
const STARTER: [(&str, &str); 18] = [
    ("Welcome.md", include_str!("../../vault/Welcome.md")),
    (Handbook::FILE, HANDBOOK),
    ("Business_Goals.md", include_str!("../../vault/Business_Goals.md")),
    ("Dashboard.md", "# Dashboard\n\n`employee dashboard` keeps this page current.\n"),
    ("Skills/Plan.md", include_str!("../../vault/Skills/Plan.md")),
    ("Skills/Reply.md", include_str!("../../vault/Skills/Reply.md")),
    ("Skills/Post.md", include_str!("../../vault/Skills/Post.md")),
    ("Skills/Mail.md", include_str!("../../vault/Skills/Mail.md")),
    ("Skills/Follow_up.md", include_str!("../../vault/Skills/Follow_up.md")),
    ("Skills/Redraft.md", include_str!("../../vault/Skills/Redraft.md")),
    ("Skills/Chat.md", include_str!("../../vault/Skills/Chat.md")),
    ("Knowledge/.gitkeep", ""),
    ("Contacts/.gitkeep", ""),
    (".gitignore", include_str!("../../vault/.gitignore")),
    (
        ".gitattributes",
        "# Approvals and logs are bound to exact bytes.\n* -text\n# Two machines may each add a lesson.\nContacts/*.md merge=union\nKnowledge/Lessons.md merge=union\n",
    ),
    ("manual_input.txt", ""),
    ("whatsapp_input.txt", ""),
    ("linkedin_input.txt", ""),
];

/// Adds what a vault lacks, with these properties in a new handbook. Returns the names.
pub fn furnish(context: &Context, root: &Path, properties: &Value) -> Result<Vec<&'static str>> {
    if context.dry_run && !root.is_dir() {
        return Ok(STARTER.map(|(name, _)| name).to_vec());
    }
    std::fs::create_dir_all(root).at("make", root)?;
    let mut given = properties.as_object().cloned().unwrap_or_default();
    // An empty property shows the owner what can be filled in.
    given.retain(|_, value| !value.is_null());
    let handbook = front_matter::amend(HANDBOOK, &given);
    let files = STARTER.map(|(name, text)| (name, if name == Handbook::FILE { &*handbook } else { text }));
    moves::furnish(&context.vault_at(root)?, &files)
}

pub fn run(context: &Context, root: &Path) -> Result<()> {
    let added = furnish(context, root, &Value::Null)?;
    let shown = root.display();
    let text = match added.len() {
        0 => format!("{shown} is already a vault. Nothing was changed."),
        _ => format!(
            "The vault is ready in {shown}. Open Welcome.md, and put your name in Company_Handbook.md."
        ),
    };
    context
        .report
        .result(text, || json!({"event": "vault_ready", "vault": root.to_string_lossy(), "added": added}));
    Ok(())
}
