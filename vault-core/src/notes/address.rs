use serde::Serialize;

/// One bare mail address, safe in a header or an SMTP command.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Address(String);

impl Address {
    /// Reads `a@b.test` or `Name <a@b.test>`.
    pub fn parse(written: &str) -> Option<Self> {
        let written = written.trim();
        let (name, bare) =
            written.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).unwrap_or(("", written));
        let (local, domain) = bare.split_once('@')?;
        let dotted = |part: &str, extra: &str| {
            part.split('.').all(|atom| {
                !atom.is_empty() && atom.chars().all(|c| c.is_alphanumeric() || extra.contains(c))
            })
        };
        let valid = bare.len() <= 254 && dotted(local, "!#$%&'*+-/=?^_`{|}~") && dotted(domain, "-");
        // An address in the name's place is a second recipient with a forgotten comma.
        (valid && (!name.contains('@') || name.trim().trim_matches('"') == bare))
            .then(|| Self(bare.to_string()))
    }

    /// Reads addresses separated by commas or semicolons. The error is the part that is no address.
    pub(crate) fn parse_all(fields: &[String]) -> Result<Vec<Self>, String> {
        let mut quoted = false;
        let mut separates = |c: char| {
            quoted ^= c == '"';
            !quoted && (c == ',' || c == ';')
        };
        let parts: Vec<&str> =
            fields.iter().flat_map(|field| field.split(&mut separates).collect::<Vec<_>>()).collect();
        let filled = parts.into_iter().filter(|part| !part.trim().is_empty());
        filled.map(|part| Self::parse(part).ok_or_else(|| crate::text::line(part, 80))).collect()
    }

    /// Whether an address is at a domain or below it. `@a.test` and `*.a.test` name that domain too.
    pub fn is_at(address: &str, domain: &str) -> bool {
        let host = address.rsplit_once('@').map_or("", |(_, host)| host).to_lowercase();
        let domain = domain.trim_start_matches(['*', '@', '.']).to_lowercase();
        host.strip_suffix(&domain).is_some_and(|below| below.is_empty() || below.ends_with('.'))
    }

    /// A domain's name without its ending, and without what the eye passes over.
    pub fn skeleton(domain: &str) -> String {
        let name = domain
            .rsplit_once('.')
            .map_or(domain, |(name, _)| name)
            .trim_end_matches(".co")
            .trim_end_matches(".com");
        let name = name
            .replace('-', "")
            .replace("rn", "m")
            .replace("vv", "w")
            .replace(['1', 'i', 'і'], "l")
            .replace(['0', 'о'], "o");
        let mut letters: Vec<char> =
            name.replace('а', "a").replace(['е', '3'], "e").replace('5', "s").chars().collect();
        letters.dedup_by(|a, b| a == b && a.is_alphabetic());
        letters.into_iter().collect()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_type_them() {
        let parsed = Address::parse_all(&["\"Doe, Jo\" <jo@a.test>; o'neil+x@b.test,".to_string()]).unwrap();
        assert_eq!(parsed.iter().map(Address::as_str).collect::<Vec<_>>(), ["jo@a.test", "o'neil+x@b.test"]);
    }

    #[test]
    fn nothing_else_passes_for_an_address() {
        for bad in [
            "jo",
            "a@b.test\r\nBcc: c@d.test",
            "a@b.test c@d.test",
            "a@b.test <c@d.test>",
            "a@@b",
            "a@b..test",
        ] {
            assert_eq!(Address::parse(bad), None, "{bad}");
        }
    }
}
