//! Constraints that several documents share, for `#[validate(custom(function = …))]`.

use std::hash::Hash;

use validator::ValidationError;

use crate::{Map, Secret, Set, UrlText, text};

/// The outcome of one constraint.
pub type Check = Result<(), ValidationError>;

/// Passes if `holds`. Otherwise `predicate` completes a sentence about the value.
pub fn ensure(holds: bool, predicate: &'static str) -> Check {
    if holds { Ok(()) } else { Err(ValidationError::new("custom").with_message(predicate.into())) }
}

/// Letters, digits, `-` and `_`.
pub fn slug(id: &str) -> Check {
    ensure(text::is_slug(id), "must be one or more letters, digits, `-` and `_`")
}

/// A URL with a scheme. Whitespace around it is ignored.
pub fn absolute_url(url: &UrlText) -> Check {
    ensure(url.parse().is_some(), "must be a URL with a scheme, such as https://")
}

/// A list with no empty text in it.
pub fn no_empty_entry(entries: &[String]) -> Check {
    ensure(!entries.iter().any(String::is_empty), "must not have an empty entry")
}

/// A list in which nothing stands twice.
pub fn distinct<T: Hash + Eq>(entries: impl IntoIterator<Item = T>) -> Check {
    let mut seen = Set::default();
    ensure(entries.into_iter().all(|entry| seen.insert(entry)), "must not repeat an entry")
}

/// A map that JavaScript keeps whole: zod drops a key named `__proto__`.
pub fn portable_names(entries: &Map<String, Secret>) -> Check {
    ensure(!entries.contains_key("__proto__"), "must not have a name that JavaScript drops")
}

/// Header values that cannot start a second header.
pub fn single_line_values(headers: &Map<String, Secret>) -> Check {
    let has_break = headers.values().any(|value| value.expose().contains(['\r', '\n']));
    ensure(!has_break, "must not have a line break in a value")
}
