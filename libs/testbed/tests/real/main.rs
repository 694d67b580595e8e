//! The built binaries against real servers. `make test-real` installs them.

mod browser;
mod dovecot;
mod installing;
mod llama;
mod mailpit;
mod mcp;
mod radicale;
mod search;
#[path = "../../../search/tests/search/shop/mod.rs"]
#[allow(dead_code, reason = "only its helpers are used here")]
mod shop;
