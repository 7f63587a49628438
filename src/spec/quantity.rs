//! Counts and durations as people write them.

use std::time::Duration;

/// Reads a whole number such as `2500`, `1_000_000`, `1e6`, `10k` or `2.5M`, exactly.
pub(crate) fn parse_integer(text: &str) -> Option<i64> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    let (number, exponent) = match text.split_once('e') {
        Some((number, exponent)) => (number, exponent.parse::<u8>().ok()?),
        None => [('k', 3), ('m', 6), ('g', 9), ('b', 9)]
            .into_iter()
            .find_map(|(suffix, exponent)| Some((text.strip_suffix(suffix)?, exponent)))
            .unwrap_or((&text, 0)),
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    // `10.000` is ten thousand in much of the world, so a point needs a multiplier after it.
    let is_ambiguous = exponent == 0 && fraction.len() == 3;
    if is_ambiguous || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let zeros = u32::from(exponent).checked_sub(fraction.len().try_into().ok()?)?;
    format!("{whole}{fraction}").parse::<i64>().ok()?.checked_mul(10i64.checked_pow(zeros)?)
}

/// Reads a duration such as `500ms`, `2s` or `1.5m`, from a millisecond to a day.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    const UNITS: [(&str, f64); 5] =
        [("ms", 0.001), ("s", 1.0), ("min", 60.0), ("m", 60.0), ("h", 3600.0)];
    let text = text.trim().to_ascii_lowercase();
    let seconds = UNITS
        .into_iter()
        .find_map(|(unit, size)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * size))
        .ok_or("write a time with its unit, such as 500ms or 2s")?;
    if !(0.001..=86_400.0).contains(&seconds) {
        return Err("a time must be from 1ms to 24h".to_owned());
    }
    Ok(Duration::from_millis((seconds * 1000.0).round() as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_in_every_documented_form() {
        for text in ["1000000", "1_000_000", "1e6", "1E+6", "1000k", "1M", "1m", " 0.001G "] {
            assert_eq!(parse_integer(text), Some(1_000_000), "{text}");
        }
        assert_eq!(parse_integer("2.5k"), Some(2500));
        assert_eq!(parse_integer("-3"), Some(-3));
        assert_eq!(parse_integer("4.0"), Some(4));
        assert_eq!(parse_integer("9007199254740993"), Some(9_007_199_254_740_993));
    }

    #[test]
    fn fractions_overflows_and_ambiguous_counts_are_refused() {
        for text in ["", "k", "1.5", "1.0005k", "1e-1", "1e99", "10.000", "1,000", ".-5k", "nan"] {
            assert_eq!(parse_integer(text), None, "{text}");
        }
    }

    #[test]
    fn a_duration_needs_a_unit_and_a_sane_size() {
        assert_eq!(parse_duration("500ms"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_duration("1.5 M"), Ok(Duration::from_secs(90)));
        for text in ["2", "0s", "-1s", "infs", "nans", "25h"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
