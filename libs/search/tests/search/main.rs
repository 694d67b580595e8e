mod businesses;
mod cache;
mod notes;
mod quality;
mod shop;

use search::{Knowledge, Passage};
use std::fs;
use tempfile::TempDir;
use vault_core::{Machine, Options, Vault};

/// A vault and a cache folder, side by side.
struct Home(TempDir);

impl Home {
    fn with(notes: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Self {
        let home = Self(TempDir::new().unwrap());
        fs::create_dir(home.0.path().join("vault")).unwrap();
        notes.iter().for_each(|(name, text)| home.write(name.as_ref(), text));
        home
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join("vault").join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn vault(&self, dry_run: bool) -> Vault {
        let (machine, cache) = (Machine::new("test").unwrap(), self.0.path().join("cache"));
        Vault::open(&self.path(""), Options { component: "test", machine, cache, dry_run }).unwrap()
    }

    fn cache(&self) -> std::path::PathBuf {
        self.vault(false).cache_file("knowledge-5.sqlite")
    }

    /// It is empty: `make test-real` tests the encoder.
    fn model(&self) -> std::path::PathBuf {
        self.0.path().join("model")
    }

    fn open(&self) -> Knowledge {
        Knowledge::open(&self.vault(false), &self.model()).unwrap()
    }

    fn ask(&self, question: &str) -> Vec<Passage> {
        self.open().passages(question, 3).unwrap()
    }
}
