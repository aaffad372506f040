//! Reads `.env` files, and points out lines that bash and Bun would read differently.
//!
//! ```
//! use opengeni_deploy::env_file::EnvFiles;
//!
//! let mut files = EnvFiles::new(|name| name.ends_with("_KEY"));
//! let file = files.read("TEAM=ops\nexport NAME=\"$TEAM api\" # why\nTAG=a#b\n");
//! assert_eq!(file.variables["NAME"].value.expose(), "ops api");
//! assert_eq!((file.findings[0].0, file.findings[0].1.code().name), (3, "env-ambiguous"));
//! ```

use std::borrow::Cow;

use opengeni_config::input::codes::TOO_LARGE;
use opengeni_config::input::{Code, Diagnostic, MAX_VALUE_BYTES, Map, Secret, Severity, js, text};

use crate::codes;

/// The most bytes that the references of one [`EnvFiles`] may stand for, all together.
const MAX_EXPANDED_BYTES: usize = 64 << 20;
const MAX_FINDINGS: usize = 100;

/// Reads files in order, so that a `$` reference can see an earlier file.
#[derive(Debug)]
pub struct EnvFiles {
    is_secret: fn(&str) -> bool,
    earlier: Map<String, Assignment>,
    expanded_bytes: usize,
}

/// What one file sets, and what is wrong with it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct EnvFile {
    /// The last value of each name.
    pub variables: Map<String, Assignment>,
    /// Findings by line number: the first 100 errors and the first 100 warnings.
    pub findings: Vec<(usize, Diagnostic)>,
    /// How many more findings there were.
    pub omitted: usize,
}

/// A value and the line on which it starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assignment {
    /// The value, unquoted and expanded.
    pub value: Secret,
    /// The line number, from 1.
    pub line: usize,
    /// Whether a `$` reference copied a secret into it, directly or through other variables.
    pub embeds_secret: bool,
}

impl EnvFiles {
    /// `is_secret` says which names hold secrets, for [`Assignment::embeds_secret`].
    pub fn new(is_secret: fn(&str) -> bool) -> Self {
        Self { is_secret, earlier: Map::default(), expanded_bytes: 0 }
    }

    /// Reads the next file. A faulty line is reported and skipped.
    pub fn read(&mut self, text: &str) -> EnvFile {
        let mut text = Cow::from(text.trim_start_matches('\u{feff}'));
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        let mut parser = Parser {
            files: self,
            file: EnvFile::default(),
            line: 1,
            name: "",
            embeds_secret: false,
            errors: 0,
        };
        let mut rest = &*text;
        while !rest.is_empty() {
            let Some(next) = parser.statement(rest) else { break };
            parser.line += rest[..rest.len() - next.len()].matches('\n').count();
            rest = next;
        }
        let file = parser.file;
        self.earlier.extend(file.variables.clone());
        file
    }
}

struct Parser<'a> {
    files: &'a mut EnvFiles,
    file: EnvFile,
    line: usize,
    name: &'a str,
    embeds_secret: bool,
    errors: usize,
}

impl<'a> Parser<'a> {
    /// Reads one statement and returns the text after it, or `None` if nothing after it makes sense.
    fn statement(&mut self, text: &'a str) -> Option<&'a str> {
        let (line, after_line) = split_line(text);
        (self.name, self.embeds_secret) = ("", false);
        if is_blank_or_comment(line) {
            return Some(after_line);
        }
        let Some((name, written)) = split_assignment(line) else {
            self.flag(&codes::ENV_SYNTAX, "is not an assignment");
            return Some(after_line);
        };
        self.name = name;

        let start = line.len() - written.trim_start_matches(is_space).len();
        let (body, quote, rest) = match text[start..].chars().next() {
            Some(quote @ ('"' | '\'' | '`')) => {
                let Some((body, rest)) = split_quoted(&text[start + 1..], quote) else {
                    self.flag(&codes::ENV_SYNTAX, "opens a quote that is never closed");
                    return None;
                };
                let (trailer, rest) = split_line(rest);
                if !is_blank_or_comment(trailer) {
                    self.flag(
                        &codes::ENV_SYNTAX,
                        "opens a quote that does not close at the end of a line",
                    );
                    return Some(rest);
                }
                (body, Some(quote), rest)
            }
            _ => (without_comment(written), None, after_line),
        };

        self.compare_loaders(body, quote);
        let value =
            if quote == Some('\'') { Some(body.to_owned()) } else { self.expand(body, quote) };
        let Some(value) = value.filter(|value| value.len() <= MAX_VALUE_BYTES) else {
            self.flag(&TOO_LARGE, "is past the size limit");
            return None;
        };
        self.assign(Secret::new(value));
        Some(rest)
    }

    fn assign(&mut self, value: Secret) {
        if self.file.variables.get(self.name).is_some_and(|earlier| earlier.value != value) {
            self.flag(&codes::ENV_DUPLICATE, "replaces another value from earlier in the file");
        }
        let assignment = Assignment { value, line: self.line, embeds_secret: self.embeds_secret };
        self.file.variables.insert(self.name.to_owned(), assignment);
    }

    fn compare_loaders(&mut self, body: &str, quote: Option<char>) {
        let difference = match quote {
            None if body.contains('#') => "has a `#`: Bun ends the value there and bash does not",
            // Bun leaves a `$` alone only at the very end of a value.
            Some('\'') if body.find('$').is_some_and(|at| at + 1 < body.len()) => {
                "has a `$` in single quotes: Bun expands it and bash does not"
            }
            Some('`') => "is in backticks: Bun takes them as quotes and bash runs a command",
            _ => return,
        };
        self.flag(&codes::ENV_AMBIGUOUS, difference);
    }

    /// Resolves escapes and references. `None` means that the value outgrew a limit.
    fn expand(&mut self, mut body: &str, quote: Option<char>) -> Option<String> {
        let mut value = String::new();
        let (mut has_unset, mut has_stray_dollar) = (false, false);
        while let Some(at) = body.find(['\\', '$']) {
            value.push_str(&body[..at]);
            let special = &body[at..];
            if let Some(escaped) = unescape(special, quote) {
                value.push(escaped);
                body = &special[2..];
            } else if let Some((name, default, rest)) = split_reference(special) {
                let found = self.file.variables.get(name).or_else(|| self.files.earlier.get(name));
                self.embeds_secret |=
                    found.is_some_and(|it| it.embeds_secret || (self.files.is_secret)(name));
                let found = found.map(|assignment| assignment.value.expose().as_str());
                let text = found.filter(|text| !text.is_empty()).or(default).or(found);
                has_unset |= text.is_none();
                let text = text.unwrap_or_default();
                self.files.expanded_bytes += text.len();
                if self.files.expanded_bytes > MAX_EXPANDED_BYTES {
                    return None;
                }
                value.push_str(text);
                body = rest;
            } else {
                has_stray_dollar |= special.starts_with('$') && special.len() > 1;
                value.push_str(&special[..1]);
                body = &special[1..];
            }
        }
        if has_unset {
            self.flag(
                &codes::ENV_UNSET_REFERENCE,
                "refers with `$` to a name that no earlier line sets",
            );
        } else if has_stray_dollar {
            self.flag(
                &codes::ENV_AMBIGUOUS,
                "has a `$` that bash and Bun each treat in their own way",
            );
        }
        Some(value + body)
    }

    fn flag(&mut self, code: &'static Code, predicate: &'static str) {
        let is_error = code.severity == Severity::Error;
        let kept = if is_error { self.errors } else { self.file.findings.len() - self.errors };
        if kept == MAX_FINDINGS {
            self.file.omitted += 1;
            return;
        }
        self.errors += usize::from(is_error);
        // A stray line of a base64 key also looks like `name=`, but is rarely all in capitals.
        let finding = if self.name.is_empty() || self.name.contains(char::is_lowercase) {
            Diagnostic::new(code, [], format!("this line {predicate}"))
        } else {
            Diagnostic::new(code, [self.name], predicate)
        };
        self.file.findings.push((self.line, finding));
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

fn split_assignment(line: &str) -> Option<(&str, &str)> {
    let (left, value) = line.split_once('=')?;
    let left = left.trim_matches(is_space);
    let exported = left.strip_prefix("export").filter(|name| name.starts_with(is_space));
    let name = exported.map_or(left, |name| name.trim_start_matches(is_space));
    name.split('.').all(text::is_slug).then_some((name, value))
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

fn unescape(text: &str, quote: Option<char>) -> Option<char> {
    match (text.strip_prefix('\\')?.chars().next()?, quote) {
        ('$', _) => Some('$'),
        ('n', Some('"')) => Some('\n'),
        ('r', Some('"')) => Some('\r'),
        (same @ ('"' | '\\'), Some('"')) => Some(same),
        _ => None,
    }
}

/// Splits `$NAME`, `${NAME}` or `${NAME:-default}` into the name, the default and what follows.
fn split_reference(text: &str) -> Option<(&str, Option<&str>, &str)> {
    let text = text.strip_prefix('$')?;
    let braced = text.strip_prefix('{');
    let text = braced.unwrap_or(text);
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, rest) = Some(text.split_at(end)).filter(|(name, _)| text::is_identifier(name))?;
    if braced.is_none() {
        return Some((name, None, rest));
    }
    // Stopping at the next `$` keeps a long run of unclosed references linear.
    let (inside, rest) = rest.split_at(rest.find(['}', '$'])?);
    let default = if inside.is_empty() { None } else { Some(inside.strip_prefix(":-")?) };
    Some((name, default, rest.strip_prefix('}')?))
}
