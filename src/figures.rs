//! Formats and parses numbers as people read and type them.

/// Formats `1234567` as `1,234,567`.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Formats a count with its noun, such as `1 soup` or `1,000 soups`.
pub fn counted(number: impl Into<u128>, thing: &str) -> String {
    let number = number.into();
    format!("{} {thing}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Formats a value with three significant figures and a metric prefix, such as `61.4 G`.
pub fn metric(value: f64) -> String {
    const PREFIXES: [&str; 9] = ["", " k", " M", " G", " T", " P", " E", " Z", " Y"];
    let Some(step) = (0..PREFIXES.len()).find(|&step| value < 999.5 * 1e3f64.powi(step as i32))
    else {
        return format!("{value:.2e}");
    };
    let scaled = value / 1e3f64.powi(step as i32);
    let decimals = usize::from(scaled < 99.95) + usize::from(scaled < 9.995);
    format!("{scaled:.decimals$}{}", PREFIXES[step])
}

/// Reads `1000`, `1,000`, `1_000`, `2.5e9` or `2^40` exactly.
pub fn parse_count(text: &str) -> Result<u64, &'static str> {
    let whole = |text: &str| {
        let mut groups = text.split(',').skip(1);
        groups
            .all(|group| group.len() == 3)
            .then(|| text.replace([',', '_'], "").parse::<u64>().ok())?
    };
    let power = |base: u64, exponent: u64| base.checked_pow(exponent.try_into().ok()?);
    let count = || match (text.split_once('^'), text.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => power(whole(base)?, whole(exponent)?),
        (_, Some((mantissa, exponent))) => {
            let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let scale = power(10, whole(exponent)?.checked_sub(fraction.len() as u64)?)?;
            whole(&[units, fraction].concat())?.checked_mul(scale)
        }
        _ => whole(text),
    };
    count().ok_or("expected a whole number below 2^64, such as 1000, 1e12 or 2^40")
}

/// Formats a share as a percentage to three significant figures, so that a tiny share is not 0.00%.
pub fn percent(share: f64) -> String {
    let decimals = (2.0 - (100.0 * share).log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{:.decimals$}%", 100.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_exactly() {
        for (text, count) in
            [("0", 0), ("1,000", 1000), ("1_0", 10), ("2.5e3", 2500), ("2^40", 1 << 40)]
        {
            assert_eq!(parse_count(text), Ok(count));
        }
        assert_eq!(parse_count("1.8e19"), Ok(18 * 10u64.pow(18)));
        for text in ["", "-1", "1.5", "1,5", "1.25e1", "2^64", "1e20", "ten"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn rounding_carries_into_the_next_prefix() {
        assert_eq!([9.996, 61.44e9, 999.6e3].map(metric), ["10.0", "61.4 G", "1.00 M"]);
        assert_eq!([0u32, 999, 1_234_567].map(grouped), ["0", "999", "1,234,567"]);
    }
}
