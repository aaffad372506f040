//! Tells, without parsing it, that an event only adds to the model's output. Nearly all events do,
//! and even the fastest parser would take too long over them. If in doubt, the answer is no.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::event::Kind;

type Search = LazyLock<Finder<'static>>;

static ESCAPE: Search = LazyLock::new(|| Finder::new("\\u00"));
static ERROR: Search = LazyLock::new(|| Finder::new(r#""error""#));
static USAGE: Search = LazyLock::new(|| Finder::new(r#""usage""#));
static FINISH_REASON: Search = LazyLock::new(|| Finder::new(r#""finish_reason""#));
static RESPONSE_TYPE: Search = LazyLock::new(|| Finder::new(r#""response."#));

/// For a chunk of Chat Completions, which may also finish in an ordinary way.
pub(super) fn is_plain_chunk(chunk: &str) -> bool {
    const ORDINARY: [&str; 4] = ["null", r#""stop""#, r#""tool_calls""#, r#""length""#];
    after_each(&USAGE, chunk, |rest| has_value(rest, "null"))
        && after_each(&FINISH_REASON, chunk, |rest| ORDINARY.iter().any(|it| has_value(rest, it)))
        && is_sound(chunk)
}

/// For an event of the Responses API, where `matters` picks the kinds that must be parsed.
pub(super) fn is_plain_event(event: &str, matters: impl Fn(Kind) -> bool) -> bool {
    let is_plain_kind = |rest: &str| {
        let length = rest.bytes().take_while(|&byte| byte != b'"').count();
        !matters(Kind::of_response(&rest[..length]))
    };
    after_each(&RESPONSE_TYPE, event, is_plain_kind) && is_sound(event)
}

/// Whether it looks like an object, has no error, and hides no word behind an escape.
fn is_sound(event: &str) -> bool {
    let is_outside_a_word = |rest: &str| {
        let byte = rest.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        byte.is_some_and(|byte| !matches!(byte, b'a'..=b'z' | b'.' | b'_'))
    };
    event.starts_with('{')
        && event.ends_with('}')
        && after_each(&ERROR, event, |rest| has_value(rest, "null"))
        && after_each(&ESCAPE, event, is_outside_a_word)
}

/// Whether `holds` is true of the text after each match.
fn after_each(search: &Finder<'_>, mut text: &str, holds: impl Fn(&str) -> bool) -> bool {
    while let Some(at) = search.find(text.as_bytes()) {
        text = &text[at + search.needle().len()..];
        if !holds(text) {
            return false;
        }
    }
    true
}

fn has_value(after_key: &str, value: &str) -> bool {
    after_key.strip_prefix(':').is_some_and(|rest| rest.trim_ascii_start().starts_with(value))
}
