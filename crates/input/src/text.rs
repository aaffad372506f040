//! Showing and comparing names that users typed.

use std::borrow::Cow;

/// Spells out control and direction characters, so that text cannot steer a terminal or a log.
///
/// ```
/// assert_eq!(opengeni_input::text::escape("a\n\u{1b}[2Jé"), r"a\n\u{1b}[2Jé");
/// ```
pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_steering) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| if is_steering(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}

/// Whether a character moves the cursor or reorders text rather than standing for itself.
pub fn is_steering(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// An id as it stands in a message: escaped, in backticks and cut to a readable length.
///
/// What follows an `=` is hidden, since an id that swallowed an assignment may hold a secret.
///
/// ```
/// assert_eq!(opengeni_input::text::quote("gpt-5 API_KEY=sk-1"), "`gpt-5 API_KEY=<redacted>`");
/// ```
pub fn quote(id: &str) -> String {
    format!("`{}`", readable(id))
}

/// What [`quote`] puts between the backticks.
pub(crate) fn readable(id: &str) -> String {
    let id = id
        .split_once('=')
        .map_or(id.into(), |(name, _)| Cow::from(format!("{name}={}", crate::Secret::MASK)));
    match id.char_indices().nth(100) {
        Some((end, _)) => format!("{}…", escape(&id[..end])),
        None => escape(&id).into_owned(),
    }
}

/// `1234567` as `1,234,567`.
pub fn thousands(number: u64) -> String {
    match number / 1_000 {
        0 => number.to_string(),
        rest => format!("{},{:03}", thousands(rest), number % 1_000),
    }
}

/// Whether `name` is letters, digits and `_`, and starts with no digit.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

/// Whether `id` is one or more letters, digits, `-` and `_`.
pub fn is_slug(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|b| b.is_ascii_alphanumeric() || matches!(b, b'-' | b'_'))
}

/// The words by which the TypeScript package knows a credential's name.
const CREDENTIAL_WORDS: &[&str] = &[
    "apikey",
    "auth",
    "authorization",
    "bearer",
    "cookie",
    "credential",
    "key",
    "password",
    "secret",
    "session",
    "signature",
    "token",
];

/// Whether a word of `name` marks a credential. The TypeScript package goes by this rule.
///
/// ```
/// use opengeni_input::text::{may_name_a_credential, names_a_credential};
///
/// assert!(names_a_credential("X-Api-Key") && !names_a_credential("accessToken"));
/// assert!(may_name_a_credential("accessToken") && may_name_a_credential("DB_PASS"));
/// ```
pub fn names_a_credential(name: &str) -> bool {
    name.to_lowercase().split(['-', '_', '.']).any(|word| CREDENTIAL_WORDS.contains(&word))
}

/// Whether such a word, or `pass`, stands anywhere in `name`. Use this to decide what to hide.
pub fn may_name_a_credential(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains("pass") || CREDENTIAL_WORDS.iter().any(|word| name.contains(word))
}

/// The candidate that `typed` most likely stands for.
///
/// Letter case, `_` and `-` are ignored. A name of six letters may be one edit away, and a name of
/// eight may be two.
///
/// ```
/// use opengeni_input::text::near_miss;
///
/// assert_eq!(near_miss("allowed_tool", ["url", "allowedTools"]), Some("allowedTools"));
/// assert_eq!(near_miss("uri", ["url", "allowedTools"]), None);
/// ```
pub fn near_miss<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let folded = fold(typed).collect::<Vec<_>>();
    let letters = letter_set(typed);
    let edits = |candidate: &'a str| {
        // Most candidates fail these two tests, which cost far less than a distance.
        let length = fold(candidate).count();
        let allowed = usize::from(length >= 6) + usize::from(length >= 8);
        let foreign = (letters ^ letter_set(candidate)).count_ones() as usize;
        if length.abs_diff(folded.len()) > allowed || foreign > 2 * allowed || length > 256 {
            return None;
        }
        let edits =
            strsim::generic_damerau_levenshtein(&folded, &fold(candidate).collect::<Vec<_>>());
        (edits <= allowed).then_some((edits, candidate))
    };
    candidates.into_iter().filter_map(edits).min().map(|(_, candidate)| candidate)
}

fn fold(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|b| !matches!(b, b'_' | b'-')).map(|b| b.to_ascii_lowercase())
}

fn letter_set(name: &str) -> u64 {
    fold(name).fold(0, |set, b| set | 1 << (b % 64))
}
