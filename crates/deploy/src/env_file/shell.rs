//! The syntax of bash and Bun. A line is read as its author meant it, and draws a warning unless
//! it is [portable](super::portable).

use std::borrow::Cow;

use opengeni_config::Diagnostic;
use opengeni_config::input::codes::TOO_LARGE;
use opengeni_config::input::text::{is_identifier, is_slug};
use opengeni_config::input::{MAX_VALUE_BYTES, js};
use opengeni_config::settings::Swallowed;

use super::portable::{self, BLANKS};
use super::{MAX_VARIABLES, Reader, ambiguous, malformed};
use crate::codes::{ENV_DUPLICATE, ENV_UNSET_REFERENCE};
use crate::environment::{Identity, Value, names};
use crate::error::InputError;
use crate::source::MAX_FILE_BYTES;

pub(super) fn read(reader: &mut Reader<'_>, saved: &str) -> Result<(), InputError> {
    let mut text = Cow::from(saved.trim_start_matches('\u{feff}'));
    if text.len() < saved.len() {
        let name = split_assignment(split_line(&text).0).map_or("", |(_, name, _)| name);
        let predicate = "has a byte order mark before it, so bash and Bun both lose the line";
        let hint = "save the file as UTF-8 without a byte order mark";
        reader.warn(name, "", ambiguous(predicate, hint));
    }
    if let Some((before, _)) = text.split_once('\r') {
        reader.line += before.matches('\n').count();
        let predicate = "is the first to end in a carriage return, which bash keeps in a value";
        let hint = "save the file with LF line ends";
        reader.warn("", "", ambiguous(predicate, hint));
        reader.line = 1;
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    let mut rest = &*text;
    while !rest.is_empty() {
        let next = statement(reader, rest);
        reader.check_limits()?;
        reader.line += rest[..rest.len() - next.len()].matches('\n').count();
        rest = next;
    }
    Ok(())
}

/// An assignment as it is written.
struct Written<'a> {
    /// All that is before the `=`.
    left: &'a str,
    name: &'a str,
    /// Whitespace between the `=` and the value.
    gap: &'a str,
    quote: Option<char>,
    /// The value without its quotes.
    body: &'a str,
    /// The rest of the value's last line.
    trailer: &'a str,
}

/// Reads one statement and returns the text after it.
fn statement<'a>(reader: &mut Reader<'_>, text: &'a str) -> &'a str {
    let (line, after_line) = split_line(text);
    if is_blank_or_comment(line) {
        reader.review_comment(line);
        if line.trim_start_matches(BLANKS).starts_with(is_space) {
            let predicate = "starts with a kind of space that bash takes for a command";
            reader.warn("", line, ambiguous(predicate, "remove that space"));
        }
        return after_line;
    }
    let Some((left, name, right)) = split_assignment(line) else {
        reader.stray_line("write NAME=value, and put a value that spans lines in single quotes");
        return after_line;
    };
    let value = right.trim_start_matches(is_space);
    let gap = &right[..right.len() - value.len()];
    let Some(quote) = value.chars().next().filter(|c| matches!(c, '"' | '\'' | '`')) else {
        let body = without_comment(right);
        let (gap, trailer) =
            if body.is_empty() { ("", right) } else { (gap, &value[body.len()..]) };
        assign(reader, &Written { left, name, gap, quote: None, body, trailer });
        return after_line;
    };

    let inside = &text[line.len() - value.len() + 1..];
    let Some((body, after_quote)) = split_quoted(inside, quote) else {
        let hint = "close the quote after the value";
        reader.refuse(name, malformed("opens a quote that is never closed", hint));
        return after_line;
    };
    let (trailer, rest) = split_line(after_quote);
    if is_blank_or_comment(trailer) {
        assign(reader, &Written { left, name, gap, quote: Some(quote), body, trailer });
        return rest;
    }
    let fault = if Swallowed::find(trailer).is_some() {
        let hint = "start a new line after the quote";
        malformed("has another assignment after its closing quote", hint)
    } else {
        let hint = "close the quote after the value, and use the other kind of quote inside it";
        malformed("opens a quote that does not close at the end of a line", hint)
    };
    reader.refuse(name, fault);
    after_line
}

fn assign(reader: &mut Reader<'_>, written: &Written<'_>) {
    let Written { name, body, quote, trailer, .. } = *written;
    let expansion = match quote {
        Some('\'') => Expansion { text: body.to_owned(), ..Expansion::default() },
        _ => Expansion::of(reader, body, quote),
    };
    if expansion.is_too_large || expansion.text.len() > MAX_VALUE_BYTES {
        return reader.refuse(name, Diagnostic::new(&TOO_LARGE, [], "is past the size limit"));
    }
    if !expansion.unknown.is_empty() {
        reader.assign(name, expansion.unknown_value(body));
        return;
    }

    let earlier =
        reader.file.variables.get(name).filter(|it| !matches!(it.value, Value::Unreadable));
    // Bun expands a name where it first stands, so even a repeat of the same value can differ.
    if let Some(earlier) =
        earlier.filter(|it| it.value.text() != Some(&expansion.text) || body.contains('$'))
    {
        let predicate =
            format!("replaces the value that line {} gives it", earlier.origin.place.line);
        reader.flag(name, Diagnostic::new(&ENV_DUPLICATE, [], predicate));
    }
    let late = reader.defaulted.contains(name).then(|| {
        let predicate = "is set after a reference took its default: Bun uses this value there too";
        ambiguous(predicate, "write the finished value in place of that reference")
    });
    let doubt = written.doubt(&expansion).or(late);
    reader.assign_text(name, body, &expansion.text, doubt).embeds_secret = expansion.embeds_secret;
    reader.review_comment(trailer);
}

impl Written<'_> {
    /// The first reason why bash or Bun may read another value than `expansion`.
    fn doubt(&self, expansion: &Expansion) -> Option<Diagnostic> {
        let doubt = |predicate, hint| Some(ambiguous(predicate, hint));
        let lead = self.left.strip_suffix(self.name).map(|lead| lead.trim_matches(BLANKS));
        if !matches!(lead, Some("" | "export")) || !self.gap.is_empty() {
            let predicate = "has a space around its name or its `=`, so bash runs it as a command";
            return doubt(predicate, "write NAME=value, with no space");
        }
        if !portable::is_name(self.name) {
            let hint = "choose another name, of letters, digits and `_`";
            return doubt("has a name that bash does not let a file set", hint);
        }
        let in_body = match self.quote {
            None => portable::unquoted(self.body, lead),
            Some('\'') => portable::single_quoted(self.body),
            Some('"') if !self.body.contains('`') => None,
            Some(_) => Some("has backticks, between which bash runs a command"),
        };
        if let Some(fault) = &expansion.bad_reference {
            return Some(fault.clone());
        }
        if let Some(predicate) = in_body.or(expansion.bad_spelling) {
            return doubt(predicate, portable::advice(&expansion.text));
        }
        if !portable::is_line_end(self.trailer) {
            let hint = "end the line after the value, or put a plain space before its comment";
            return doubt("has text after its value that bash takes for part of it", hint);
        }
        None
    }
}

/// A value with its escapes and references resolved.
#[derive(Default)]
struct Expansion {
    text: String,
    embeds_secret: bool,
    is_too_large: bool,
    /// The values that it refers to, and that are in error or encrypted.
    unknown: Vec<Value>,
    bad_reference: Option<Diagnostic>,
    bad_spelling: Option<&'static str>,
}

impl Expansion {
    fn of(reader: &mut Reader<'_>, mut body: &str, quote: Option<char>) -> Self {
        let mut this = Self::default();
        while let Some(at) = body.find(['\\', '$']).filter(|_| !this.is_too_large) {
            this.text.push_str(&body[..at]);
            let rest = &body[at + 1..];
            let mut doubt = None;
            if body[at..].starts_with('\\') {
                let escaped = unescape(rest, quote);
                this.text.push(escaped.unwrap_or('\\'));
                doubt = portable::escape(rest, quote);
                body = if escaped.is_some() { &rest[1..] } else { rest };
            } else if let Some(Reference { name, default, after }) = Reference::split(rest) {
                this.substitute(reader, name, default);
                let ends_alike = rest.starts_with('{') || portable::can_follow_a_reference(after);
                if !ends_alike || !default.is_none_or(portable::is_default) {
                    doubt = Some("has a reference that bash and Bun read differently");
                }
                body = after;
            } else {
                this.text.push('$');
                if !rest.is_empty() {
                    doubt = Some("has a `$` that bash and Bun each treat in their own way");
                }
                body = rest;
            }
            this.bad_spelling = this.bad_spelling.or(doubt);
        }
        this.text.push_str(body);
        this
    }

    /// What the value `body` comes to, given that it refers to something unknown.
    fn unknown_value(&self, body: &str) -> Value {
        match self.unknown.iter().map(Value::identity).collect::<Option<Vec<_>>>() {
            Some(parts) => {
                Value::unseen("an encrypted value", Identity::of((body, &self.text, parts)))
            }
            None => Value::Unreadable,
        }
    }

    fn substitute(&mut self, reader: &mut Reader<'_>, name: &str, default: Option<&str>) {
        let own = reader.file.variables.get(name);
        let found =
            own.or_else(|| reader.earlier.iter().rev().find_map(|it| it.variables.get(name)));
        let value = found.and_then(|it| it.value.text());
        self.unknown.extend(found.filter(|_| value.is_none()).map(|it| it.value.clone()));
        self.embeds_secret |=
            found.is_some_and(|it| it.origin.embeds_secret || names::is_secret(name));

        let fault = match (value, default) {
            (None, None) => {
                let predicate = "refers with `$` to a name that no earlier line sets";
                Some(Diagnostic::new(&ENV_UNSET_REFERENCE, [], predicate))
            }
            (Some(_), _) if own.is_none() => Some(ambiguous(
                "refers to an earlier file, which bash can see and Bun cannot",
                "write the finished value",
            )),
            (Some(""), Some(_)) => Some(ambiguous(
                "has a default for a name that is empty: bash uses it and Bun does not",
                "remove the line that sets the name to nothing",
            )),
            _ => None,
        };
        self.bad_reference = self.bad_reference.take().or(fault);

        let text = value.filter(|text| !text.is_empty()).or(default).unwrap_or_default();
        reader.totals.expanded_bytes += text.len();
        self.is_too_large =
            reader.totals.expanded_bytes > MAX_FILE_BYTES || reader.defaulted.len() > MAX_VARIABLES;
        if !self.is_too_large {
            self.text.push_str(text);
        }
        if found.is_some() {
            reader.file.referenced.insert(name.into());
        } else if default.is_some() && !self.is_too_large {
            reader.defaulted.insert(name.to_owned());
        }
    }
}

fn is_space(c: char) -> bool {
    c != '\n' && js::is_whitespace(c)
}

fn is_blank_or_comment(line: &str) -> bool {
    matches!(line.trim_start_matches(is_space).chars().next(), None | Some('#'))
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// Splits a line into what is left of its `=`, the name in that, and what is right of it.
fn split_assignment(line: &str) -> Option<(&str, &str, &str)> {
    let (left, right) = line.split_once('=')?;
    let words = left.trim_matches(is_space);
    let exported = words.strip_prefix("export").filter(|name| name.starts_with(is_space));
    let name = exported.map_or(words, |name| name.trim_start_matches(is_space));
    name.split('.').all(is_slug).then_some((left, name, right))
}

fn without_comment(value: &str) -> &str {
    let comment = value.match_indices('#').find(|&(at, _)| value[..at].ends_with(is_space));
    comment.map_or(value, |(at, _)| &value[..at]).trim_matches(is_space)
}

/// Splits at the closing quote. Only double quotes can be escaped.
fn split_quoted(text: &str, quote: char) -> Option<(&str, &str)> {
    if quote != '"' {
        return text.split_once(quote);
    }
    let mut is_escaped = false;
    text.split_once(|c| {
        let closes = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    })
}

/// What a backslash and the first character of `rest` stand for.
fn unescape(rest: &str, quote: Option<char>) -> Option<char> {
    match (rest.chars().next()?, quote) {
        ('$', _) => Some('$'),
        ('n', Some('"')) => Some('\n'),
        ('r', Some('"')) => Some('\r'),
        (same @ ('"' | '\\'), Some('"')) => Some(same),
        _ => None,
    }
}

/// What follows a `$`: `NAME`, `{NAME}` or `{NAME:-default}`.
struct Reference<'a> {
    name: &'a str,
    default: Option<&'a str>,
    after: &'a str,
}

impl<'a> Reference<'a> {
    fn split(text: &'a str) -> Option<Self> {
        let braced = text.strip_prefix('{');
        let text = braced.unwrap_or(text);
        let after = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = &text[..text.len() - after.len()];
        if !is_identifier(name) {
            return None;
        }
        if braced.is_none() {
            return Some(Self { name, default: None, after });
        }
        // Stopping at the next `$` keeps a long run of unclosed references linear.
        let (inside, rest) = after.split_at(after.find(['}', '$'])?);
        let default = if inside.is_empty() { None } else { Some(inside.strip_prefix(":-")?) };
        Some(Self { name, default, after: rest.strip_prefix('}')? })
    }
}
