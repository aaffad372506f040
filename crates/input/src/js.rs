//! JavaScript's rules for whitespace, numbers, string order and URLs, where Rust's differ.

use std::cmp::Ordering;

/// 2^53 − 1, the largest integer that JavaScript tells apart from its neighbours.
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// JavaScript counts the byte order mark as whitespace and U+0085 as text; Rust does the reverse.
pub fn is_whitespace(c: char) -> bool {
    c == '\u{feff}' || (c != '\u{85}' && c.is_whitespace())
}

/// `String.prototype.trim`.
pub fn trim(text: &str) -> &str {
    text.trim_matches(is_whitespace)
}

/// Whether trimming would leave nothing.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(is_whitespace)
}

/// `Number(text)`, with `None` for `NaN` and for blank text.
///
/// ```
/// use opengeni_input::js::number;
///
/// assert_eq!(number(" 0x10 "), Some(16.0));
/// assert_eq!(number("8000."), Some(8000.0));
/// assert_eq!(number("1_000"), None);
/// ```
pub fn number(text: &str) -> Option<f64> {
    let text = trim(text);
    match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => in_radix(digits, 16),
        Some(("0o" | "0O", digits)) => in_radix(digits, 8),
        Some(("0b" | "0B", digits)) => in_radix(digits, 2),
        _ => {
            // Rust also takes `inf` and `nan`, in any letter case.
            let unsigned = text.trim_start_matches(['+', '-']);
            let is_word = unsigned.starts_with(char::is_alphabetic) && unsigned != "Infinity";
            text.parse().ok().filter(|_| !is_word)
        }
    }
}

fn in_radix(digits: &str, radix: u32) -> Option<f64> {
    let shift =
        |value: f64, c: char| Some(value * f64::from(radix) + f64::from(c.to_digit(radix)?));
    digits.chars().try_fold(0.0, shift).filter(|_| !digits.is_empty())
}

/// Reads a whole number from 0 to [`MAX_SAFE_INTEGER`], in any spelling that [`number`] takes.
pub fn whole_number(text: &str) -> Option<u64> {
    number(text).and_then(to_whole)
}

/// `number`, if it is whole and from 0 to [`MAX_SAFE_INTEGER`].
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    clippy::float_cmp,
    reason = "only numbers that survive the round trip are kept"
)]
pub fn to_whole(number: f64) -> Option<u64> {
    let whole = number as u64;
    (whole <= MAX_SAFE_INTEGER && whole as f64 == number).then_some(whole)
}

/// `String.prototype.length`: the number of UTF-16 units.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The order of `Array.prototype.sort`: by UTF-16 unit.
pub fn compare(left: &str, right: &str) -> Ordering {
    left.encode_utf16().cmp(right.encode_utf16())
}

/// `new URL(text)`, as Bun has it.
#[cfg(feature = "url")]
pub fn url(text: &str) -> Option<url::Url> {
    // Against the standard, Bun refuses an IPv6 address with just four groups before a dotted end.
    let is_refused = |host: &str| {
        host.contains('.')
            && host.split(':').filter(|part| !part.trim_ascii().is_empty()).count() == 5
    };
    let host = || text.split_once('[')?.1.split_once(']');
    let url = url::Url::parse(text).ok()?;
    let is_ipv6 = matches!(url.host(), Some(url::Host::Ipv6(_)));
    (!is_ipv6 || !host().is_some_and(|(host, _)| is_refused(host))).then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_take_every_javascript_spelling() {
        for text in ["16", "+16", "16.", "16.0", "1.6e+01", ".16e2", "0x10", "0o20", "0B10000"] {
            assert_eq!(whole_number(text), Some(16), "{text}");
        }
        assert_eq!(whole_number("\u{feff}-0\n"), Some(0));
        assert_eq!(whole_number("9007199254740991"), Some(MAX_SAFE_INTEGER));
    }

    #[test]
    fn whole_numbers_refuse_the_rest() {
        for text in ["", "-1", "1.5", "0x", "-0x1", "0x+1", "1e", "1\u{85}", "9007199254740992"] {
            assert_eq!(whole_number(text), None, "{text}");
        }
    }

    #[test]
    fn infinity_has_one_spelling() {
        assert_eq!(number("-Infinity"), Some(f64::NEG_INFINITY));
        assert_eq!(["inf", "infinity", "NaN", "+nan"].map(number), [None; 4]);
    }

    #[test]
    fn astral_characters_sort_before_the_last_of_the_basic_plane() {
        assert_eq!(compare("\u{1f600}", "\u{ff5e}"), Ordering::Less);
    }
}
