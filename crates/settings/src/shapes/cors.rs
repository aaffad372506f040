//! The expression that a browser's origin must match as a whole.
//!
//! Compiling it would cost more than the rest of a load, so only its outline is read.

use super::{Shape, shape, unusable};

/// A quantifier with nothing to repeat, and flags or groups of other dialects.
const INVALID: [&str; 10] = ["(*", "(+", "|*", "|+", "|?", "^*", "**", "(?i)", "(?s)", "(?P"];

pub(crate) const ORIGIN_EXPRESSION: Shape = shape(
    r"a regular expression for whole origins, such as `https://[a-z]+\.north\.example`",
    |text, _| {
        let outline = outline(text).filter(|it| !INVALID.iter().any(|part| it.contains(part)));
        let outline = outline
            .ok_or(unusable("is no regular expression, so every request from a browser fails"))?;
        unusable("has a comma, space or `\\\\`, which no origin has")
            .hint(r"put `|` between origins, and one `\` before a dot")
            .when(outline.contains([',', ';', ' ', '\n', '\r', '\\']))?;
        unusable("has `*` as a wildcard, where it only repeats the `/` before it")
            .when(outline.contains("//*"))?;
        unusable("asks for a `/` outside `://`, which no origin has")
            .when(needs_a_path(&outline))?;
        let has_wildcard = outline.contains(".*") || outline.contains(".+");
        unusable("has no scheme, so it matches no origin").when(
            text.contains(['.', ':'])
                && !text.contains(['/', '['])
                && !text.contains(r"\S")
                && !has_wildcard,
        )
    },
);

/// The expression in brackets, with `.` for each class or escape and `?` for each count.
/// `None` if a bracket is left open.
fn outline(text: &str) -> Option<String> {
    let mut outline = String::from("(");
    let mut depth = 0_usize;
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        outline.push(match c {
            '\\' => Some(chars.next()?).filter(|c| matches!(c, '/' | ':' | '\\')).unwrap_or('.'),
            '[' => loop {
                match chars.next()? {
                    ']' => break '.',
                    '\\' => drop(chars.next()),
                    _ => {}
                }
            },
            '{' => chars.find(|&c| c == '}').map_or('{', |_| '?'),
            _ => c,
        });
    }
    (depth == 0).then_some(outline + ")")
}

/// Whether a `/` outside `://` is neither optional nor the start of a group.
fn needs_a_path(outline: &str) -> bool {
    let outline = outline.replace("//", "");
    let is_required = |(at, _)| {
        let (before, rest): (&str, &str) = outline.split_at(at);
        !rest[1..].starts_with(['?', '*']) && (at == 1 || !before.ends_with(['(', ':']))
    };
    outline.match_indices('/').any(is_required)
}
