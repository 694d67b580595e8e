//! Sums as people write them.

/// The number in `$1,240.50`, `1.240,50 €` or `£5k`. Three digits after a lone mark are thousands.
pub fn value(written: &str) -> Option<f64> {
    let start = written.find(|c: char| c.is_ascii_digit())?;
    let end = written.rfind(|c: char| c.is_ascii_digit())? + 1;
    let figure = &written[start..end];
    if figure.contains(|c: char| !c.is_ascii_digit() && !".,' \u{a0}\u{202f}’".contains(c)) {
        return None;
    }
    let decimal = figure.rfind(['.', ',']).filter(|&at| figure.len() - at != 4 || figure.starts_with('0'));
    let (whole, fraction) = figure.split_at(decimal.unwrap_or(figure.len()));
    let digits = |part: &str| part.replace(|c: char| !c.is_ascii_digit(), "");
    let unit = written[end..]
        .trim_start()
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let scale = match &*unit {
        "k" | "thousand" | "grand" => 1e3,
        "lakh" | "lakhs" => 1e5,
        "m" | "mn" | "million" | "mio" => 1e6,
        "crore" => 1e7,
        _ => 1.0,
    };
    let number: f64 = format!("{}.{}0", digits(whole), digits(fraction)).parse().ok()?;
    Some(number * scale).filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    #[test]
    fn sums_are_read_in_every_notation() {
        for (written, value) in [
            ("$1,240.50", 1240.5),
            ("1.240,50 €", 1240.5),
            ("1 240 EUR", 1240.0),
            ("£5k", 5000.0),
            ("0.005", 0.005),
            ("€1.5m", 1.5e6),
        ] {
            assert_eq!(super::value(written), Some(value), "{written}");
        }
        assert_eq!((super::value("lots"), super::value("5 or 6")), (None, None));
        assert_eq!(super::value(&"9".repeat(400)), None);
    }
}
