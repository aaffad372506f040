//! Reads JSON values of any type with jiter. A provider's events are not ours to refuse.

use jiter::{Jiter, JiterResult, Peek};

/// Enters an object. Any other value is skipped, and has no keys.
pub(super) fn first_key<'a>(json: &'a mut Jiter<'_>) -> JiterResult<Option<&'a str>> {
    match json.peek()? {
        Peek::Object => json.known_object(),
        other => json.known_skip(other).map(|()| None),
    }
}

pub(super) fn is_list(json: &mut Jiter<'_>) -> JiterResult<bool> {
    Ok(json.peek()? == Peek::Array)
}

pub(super) fn unless_null<T>(
    json: &mut Jiter<'_>,
    read: impl FnOnce(&mut Jiter<'_>) -> JiterResult<T>,
) -> JiterResult<Option<T>> {
    if json.peek()? == Peek::Null { json.known_null().map(|()| None) } else { read(json).map(Some) }
}

/// Reads each element of a list. Any other value is skipped.
pub(super) fn each_element<'j>(
    json: &mut Jiter<'j>,
    mut read: impl FnMut(&mut Jiter<'j>) -> JiterResult<()>,
) -> JiterResult<()> {
    if !is_list(json)? {
        return json.next_skip();
    }
    let mut next = json.known_array()?;
    while next.is_some() {
        read(json)?;
        next = json.array_step()?;
    }
    Ok(())
}

/// A string. Any other value is skipped, and reads as empty.
pub(super) fn text<'a>(json: &'a mut Jiter<'_>) -> JiterResult<&'a str> {
    match json.peek()? {
        Peek::String => json.known_str(),
        other => json.known_skip(other).map(|()| ""),
    }
}

pub(super) fn number(json: &mut Jiter<'_>) -> JiterResult<Option<f64>> {
    match json.peek()? {
        peek if peek.is_num() => json.known_float(peek).map(Some),
        other => json.known_skip(other).map(|()| None),
    }
}

/// Whether JavaScript takes the value for true.
pub(super) fn is_truthy(json: &mut Jiter<'_>) -> JiterResult<bool> {
    match json.peek()? {
        Peek::String => Ok(!json.known_bytes()?.is_empty()),
        peek if peek.is_num() => Ok(json.known_float(peek)? != 0.0),
        other => json.known_skip(other).map(|()| other != Peek::Null && other != Peek::False),
    }
}
