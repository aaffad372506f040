//! The spellings that bash and Bun read alike. Anything that is not described here draws a warning.
//!
//! `tests/env_files.rs` holds these rules against bash, and `cargo xtask fuzz` against Bun.

use opengeni_config::input::text::is_identifier;

/// Punctuation that needs no quotes.
const PLAIN: &str = "_-.,:/@%+=^*?![]";

/// Names that bash refuses to assign, or gives a value of its own.
const KEPT_BY_BASH: &[&str] = &[
    "_",
    "DIRSTACK",
    "EPOCHREALTIME",
    "EPOCHSECONDS",
    "EUID",
    "FUNCNAME",
    "GROUPS",
    "HISTCMD",
    "LINENO",
    "OPTIND",
    "PIPESTATUS",
    "PPID",
    "RANDOM",
    "SECONDS",
    "SHELLOPTS",
    "SHLVL",
    "SRANDOM",
    "UID",
];

/// Only these separate words in bash.
pub(super) const BLANKS: [char; 2] = [' ', '\t'];

pub(super) fn is_name(name: &str) -> bool {
    is_identifier(name) && !KEPT_BY_BASH.contains(&name) && !name.starts_with("BASH")
}

/// Whether `text`, which follows a value, is nothing or a comment with a blank before it.
pub(super) fn is_line_end(text: &str) -> bool {
    let rest = text.trim_start_matches(BLANKS);
    rest.is_empty() || (rest.starts_with('#') && rest.len() < text.len())
}

/// Whether the default of `${NAME:-default}` reads alike.
pub(super) fn is_default(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || PLAIN.contains(c))
}

/// Whether `text` surely ends with its line. After a stray quote, bracket or backslash, bash reads on
/// or gives up on the file.
pub(super) fn stays_on_its_line(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || PLAIN.contains(c) || " \t#~$".contains(c))
}

/// Whether `text` can follow `$NAME`. Bun takes these two for the rest of the reference.
pub(super) fn can_follow_a_reference(text: &str) -> bool {
    !text.starts_with('}') && !text.starts_with(":-")
}

/// What is wrong with the text of a value without quotes, apart from its `$` and `\`.
pub(super) fn unquoted(value: &str, keyword: Option<&str>) -> Option<&'static str> {
    // After `export`, bash makes several words of `{a,b}` and `{1..3}`.
    let are_braces_plain =
        keyword != Some("export") || !(value.contains(',') || value.contains(".."));
    let mut previous = '=';
    for c in value.chars() {
        let is_plain = match c {
            '$' | '\\' => true,
            '{' | '}' => are_braces_plain,
            // It stands for a home folder at the start of a path.
            '~' => !matches!(previous, '=' | ':'),
            _ if c.is_ascii() => c.is_ascii_alphanumeric() || PLAIN.contains(c),
            _ => !c.is_whitespace() && !c.is_control() && c != '\u{feff}',
        };
        if !is_plain {
            return Some(match c {
                '#' => "has a `#`: Bun ends the value there and bash does not",
                '"' | '\'' => "has quotes inside its value: bash removes them and Bun does not",
                ' ' | '\t' => {
                    "has a space: bash ends the value there and runs the rest as a command"
                }
                _ => "has a character that means something to bash outside quotes",
            });
        }
        previous = c;
    }
    // Bun trims bytes, and takes the last one of `à` for a space.
    (value.as_bytes().last() == Some(&0xA0)).then_some("ends in a letter that Bun cuts in half")
}

pub(super) fn single_quoted(value: &str) -> Option<&'static str> {
    if has_inner_dollar(value) {
        Some("has a `$` in single quotes: Bun expands it and bash does not")
    } else if ends_in_an_escape(value) {
        Some("ends in a backslash: Bun then reads past the closing quote")
    } else {
        None
    }
}

/// What is wrong with a backslash that has `rest` after it in the value.
pub(super) fn escape(rest: &str, quote: Option<char>) -> Option<&'static str> {
    let is_in_quotes = quote == Some('"');
    match rest.chars().next() {
        Some('$') if rest.len() > 1 => None,
        Some('$') => Some("ends in `\\$`: bash drops the backslash and Bun keeps it"),
        Some('n' | 'r') if is_in_quotes => {
            Some("has `\\n` or `\\r`: Bun makes a line end of it and bash does not")
        }
        Some(next) if is_in_quotes && !matches!(next, '"' | '\\' | '`' | '\n') => None,
        _ => Some("has a backslash that bash drops and Bun keeps"),
    }
}

/// How to spell `value` so that both read it.
pub(super) fn advice(value: &str) -> &'static str {
    if !value.contains('\'') && single_quoted(value).is_none() {
        if value.contains('\n') {
            "write the finished value in single quotes, with real line ends"
        } else {
            "write the finished value in single quotes, with no escapes"
        }
    } else if !value.contains(['"', '`', '\\']) {
        "write the finished value in double quotes, with \\$ for each dollar sign but a final one"
    } else if value.starts_with(['[', '{']) {
        "put the JSON in single quotes, with \\u0024 for each `$` and \\u0027 for each `'` in it"
    } else {
        "no spelling of this value suits both, so change it or set it outside the file"
    }
}

/// Bun leaves a `$` alone only at the very end of a value.
fn has_inner_dollar(value: &str) -> bool {
    value.find('$').is_some_and(|at| at + 1 < value.len())
}

fn ends_in_an_escape(value: &str) -> bool {
    (value.len() - value.trim_end_matches('\\').len()) % 2 == 1
}
