//! `.env` files. The usual libraries expand `$` and stop at a space, which silently cuts passwords.

/// Each `KEY=value`. An error gives the line's number and never its text, which may be a secret.
pub(crate) fn parse(text: &str) -> Result<Vec<(String, String)>, usize> {
    let mut pairs = Vec::new();
    let mut lines = (1..).zip(text.lines());
    while let Some((number, line)) = lines.next() {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (key, value) = line.strip_prefix("export ").unwrap_or(line).split_once('=').ok_or(number)?;
        let key = key.trim().to_uppercase();
        if key.is_empty() || !key.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c)) {
            return Err(number);
        }
        let value = match value.trim_start().chars().next() {
            Some(quote @ ('"' | '\'')) => {
                let mut text = value.trim_start().to_string();
                let mut last = &value.trim_start()[1..];
                while !last.contains(quote) {
                    last = lines.next().ok_or(number)?.1;
                    text.extend(["\n", last]);
                }
                // `"Jo Doe" <jo@a.test>` only starts with a quote.
                unquote(&text, quote).unwrap_or_else(|| bare(&text))
            }
            _ => bare(value),
        };
        pairs.push((key, value));
    }
    Ok(pairs)
}

fn bare(value: &str) -> String {
    let comment = [" #", "\t#"].iter().filter_map(|mark| value.find(mark)).min();
    value[..comment.unwrap_or(value.len())].trim().to_string()
}

fn unquote(text: &str, quote: char) -> Option<String> {
    let ends_value = |&(at, _): &(usize, &str)| at > 0 && bare(&text[at + 1..]).is_empty();
    let (end, _) = text.match_indices(quote).find(ends_value)?;
    Some(if quote == '"' { text[1..end].replace("\\\"", "\"") } else { text[1..end].to_string() })
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn values_arrive_as_typed() {
        for (line, value) in [
            ("A=ab$cd1", "ab$cd1"),
            ("export a = abcd efgh ijkl  # app password", "abcd efgh ijkl"),
            ("A=p#1\\n", "p#1\\n"),
            ("A='x # y' # z", "x # y"),
            ("A=\"say \\\"hi\\\"\"", "say \"hi\""),
            ("A=\"Jo Doe\" <jo@a.test>", "\"Jo Doe\" <jo@a.test>"),
            ("A='{\n\"k\": 1}'", "{\n\"k\": 1}"),
            ("A=   # nothing", ""),
        ] {
            assert_eq!(parse(line), Ok(vec![("A".to_string(), value.to_string())]), "{line}");
        }
    }

    #[test]
    fn a_bad_line_is_named_by_number() {
        assert_eq!(parse("# note\n\nA=1\nsk-secret"), Err(4));
        assert_eq!(parse("A='open\nB=2"), Err(1));
    }
}
