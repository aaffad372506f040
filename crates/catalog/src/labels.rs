//! The names that people see, made from a model's id.

use crate::Connection;

fn slug(id: &str) -> &str {
    id.strip_prefix(Connection::Codex.model_prefix()).unwrap_or(id)
}

/// "GPT-5.6 Sol" for `gpt-5.6-sol`, and "Grok 4.6" for `grok-4.6`. `None` if the id itself is the label.
pub(crate) fn label(id: &str) -> Option<String> {
    let slug = slug(id);
    if let Some((version, "")) = version_after(slug, "grok-") {
        return Some(format!("Grok {version}"));
    }
    let is_line_break = |c| matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}');
    let is_suffix =
        |rest: &str| rest.len() > 1 && rest.starts_with('-') && !rest.contains(is_line_break);
    let gpt = version_after(slug, "gpt-").filter(|(_, rest)| rest.is_empty() || is_suffix(rest));
    let Some((version, suffix)) = gpt else { return (slug != id).then(|| slug.to_owned()) };

    let mut label = String::with_capacity(slug.len());
    label.extend(["GPT-", version]);
    for mut letters in suffix.split('-').map(str::chars) {
        let Some(first) = letters.next() else { continue };
        label.push(' ');
        // JavaScript sees half of a character beyond the basic plane, and so leaves its case.
        if first.len_utf16() == 1 {
            label.extend(first.to_uppercase())
        } else {
            label.push(first)
        }
        label.push_str(&letters.as_str().to_lowercase());
    }
    Some(label)
}

/// The label for a narrow space, which only a few models have.
pub(crate) fn short_label(id: &str) -> Option<&'static str> {
    Some(match slug(id) {
        "grok-4.6" => "4.6",
        "gpt-5.6-sol" => "5.6 Sol",
        "gpt-5.6-terra" => "5.6 Terra",
        "gpt-5.6-luna" => "5.6 Luna",
        _ => return None,
    })
}

/// Splits what follows `family`, in any letter case, into a version such as `5` or `5.6` and the rest.
fn version_after<'a>(slug: &'a str, family: &str) -> Option<(&'a str, &'a str)> {
    let (_, text) = slug
        .split_at_checked(family.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(family))?;
    let after_digits = |text: &'a str| {
        Some(text.trim_start_matches(|c: char| c.is_ascii_digit()))
            .filter(|rest| rest.len() < text.len())
    };
    let rest = after_digits(text)?;
    let rest = rest.strip_prefix('.').and_then(after_digits).unwrap_or(rest);
    Some(text.split_at(text.len() - rest.len()))
}
