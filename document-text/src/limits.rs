//! Bounds what one file may cost.

use std::io::{self, Read};

use crate::Unreadable;

const MAX_BYTES: u64 = 64 << 20;
const MAX_CHARACTERS: usize = 200_000;
const CUT_NOTICE: &str = "\n[The text is cut here, because the file is too long.]";
/// Text this long will be cut whatever its script, so a reader need not produce more.
pub const ENOUGH_BYTES: usize = 5 * MAX_CHARACTERS;

#[cfg(unix)]
pub fn confine() -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let limits = [
        // macOS refuses to limit the address space.
        #[cfg(not(target_os = "macos"))]
        (Resource::As, 512 << 20),
        (Resource::Cpu, 10),
        (Resource::Core, 0),
        (Resource::Fsize, 0),
    ];
    for (resource, limit) in limits {
        let limit = Some(getrlimit(resource).current.unwrap_or(limit).min(limit));
        setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn confine() -> io::Result<()> {
    Ok(())
}

pub fn read(source: impl Read) -> Result<Vec<u8>, Unreadable> {
    let mut bytes = Vec::new();
    let length = source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if length as u64 > MAX_BYTES { Err(Unreadable::TooLarge) } else { Ok(bytes) }
}

/// Leaves room for the final line end.
pub fn cut(text: &str) -> String {
    if text.chars().count() < MAX_CHARACTERS {
        return text.to_owned();
    }
    text.chars().take(MAX_CHARACTERS - CUT_NOTICE.len() - 1).chain(CUT_NOTICE.chars()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_and_says_so() {
        let text = cut(&"é".repeat(MAX_CHARACTERS));
        assert!(text.ends_with(CUT_NOTICE) && text.chars().count() < MAX_CHARACTERS);
    }

    #[test]
    fn an_endless_source_is_too_large() {
        assert!(matches!(read(io::repeat(0)), Err(Unreadable::TooLarge)));
    }
}
