//! Times the built binaries on fresh seeded inputs. An argument runs only the groups whose name holds it.
//!
//! | Setting | Effect |
//! |---|---|
//! | `SEED=7` | Repeats a run's inputs |
//! | `SCALE=0.01` | Shrinks the inputs of `vaults` and `growth`. The targets are meant for 1, the default. |
//! | `KEEP=DIR` | Keeps the generated vaults there, and reuses them. Only copies are measured. |

mod always_on;
mod binaries;
mod exports;
mod growth;
mod job;
mod mailbox;
mod measure;
mod retrieval;
#[path = "../../../search/tests/search/shop/mod.rs"]
#[allow(dead_code, reason = "only its helpers are used here")]
mod shop;
mod vaults;
mod webhook;

type Group = fn(&mut fastrand::Rng);

fn main() {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let seed =
        std::env::var("SEED").map_or_else(|_| fastrand::u64(..1_000_000), |seed| seed.parse().unwrap());
    println!("Seed {seed}.");
    let groups: [(&str, Group); _] = [
        ("notes", job::notes),
        ("model", job::model),
        ("sending", job::sending),
        ("mailbox", mailbox::mailbox),
        ("exports", exports::whatsapp),
        ("webhook", webhook::rate),
        ("retrieval", retrieval::knowledge),
        ("always-on", always_on::latency_and_memory),
        // Late, since it makes this process large, and a child's peak memory starts at its parent's.
        ("vaults", vaults::every_feature),
        ("growth", growth::tenfold),
        ("binaries", binaries::help_and_size),
    ];
    for (at, (name, group)) in groups.iter().filter(|(name, _)| name.contains(&wanted)).enumerate() {
        if at == 0 && *name != "vaults" {
            measure::heading();
        }
        group(&mut fastrand::Rng::with_seed(seed));
    }
}
