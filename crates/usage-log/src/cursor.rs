//! Walks a JSON object. It takes plain strings and whole numbers itself, as a log is little else and
//! its speed depends on them, and leaves every other value to serde_json.

use std::borrow::Cow;

use serde::de::value::CowStrDeserializer;
use serde::de::{DeserializeSeed, Error as _, MapAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::value::RawValue;
use serde_json::{Error, Result};

/// Deeper objects are left to serde_json, which has a limit of its own.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    rest: &'a str,
    is_at_first_key: bool,
    depth: usize,
}

/// A JSON value.
#[derive(Clone, Copy, Default)]
pub(crate) enum Raw<'a> {
    #[default]
    Null,
    /// What stands between the quotes of a string without escapes.
    Plain(&'a str),
    Json(&'a str),
}

impl<'a> Raw<'a> {
    /// A string's text, and any other value but `null` as JSON.
    #[inline]
    pub(crate) fn text(self) -> Option<Cow<'a, str>> {
        match self {
            Self::Null => None,
            Self::Plain(text) => Some(text.into()),
            Self::Json(json) if self.is_string() => {
                Some(serde_json::from_str(json).map_or(json.into(), Cow::Owned))
            }
            Self::Json(json) => Some(json.into()),
        }
    }

    #[inline]
    pub(crate) fn is(self, word: &str) -> bool {
        self.text().is_some_and(|text| text == word)
    }

    pub(crate) fn is_null(self) -> bool {
        matches!(self, Self::Null)
    }

    pub(crate) fn is_string(self) -> bool {
        match self {
            Self::Null => false,
            Self::Plain(_) => true,
            Self::Json(json) => json.starts_with('"'),
        }
    }
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { rest: text, is_at_first_key: false, depth: 0 }
    }

    /// Steps into an object.
    pub(crate) fn open(&mut self) -> Result<()> {
        self.is_at_first_key = true;
        self.expect(b'{')
    }

    /// The next key of the object, or `None` once it is closed.
    #[inline]
    pub(crate) fn key(&mut self) -> Result<Option<Cow<'a, str>>> {
        let is_first = std::mem::take(&mut self.is_at_first_key);
        if self.peek() == Some(b'}') {
            return self.expect(b'}').map(|()| None);
        }
        if !is_first {
            self.expect(b',')?;
        }
        let key = match self.plain_string() {
            Some(key) => Cow::Borrowed(key),
            None => match self.other_value()? {
                Raw::Json(json) => Cow::Owned(serde_json::from_str(json)?),
                Raw::Null | Raw::Plain(_) => return Err(malformed()),
            },
        };
        self.expect(b':').map(|()| Some(key))
    }

    #[inline]
    pub(crate) fn value(&mut self) -> Result<Raw<'a>> {
        self.plain_string().map_or_else(|| self.other_value(), |text| Ok(Raw::Plain(text)))
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs as much as a short string does")]
    fn plain_string(&mut self) -> Option<&'a str> {
        self.peek().filter(|&mark| mark == b'"')?;
        let rest = &self.rest[1..];
        let (text, rest) = rest.split_at(end_of_plain_string(rest.as_bytes())?);
        self.rest = &rest[1..];
        Some(text)
    }

    fn other_value(&mut self) -> Result<Raw<'a>> {
        if let Some(rest) = self.rest.strip_prefix("null") {
            self.rest = rest;
            return Ok(Raw::Null);
        }
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let is_whole_number = (digits == 1 || (digits > 1 && !self.rest.starts_with('0')))
            && matches!(self.rest.as_bytes().get(digits), Some(b',' | b'}'));
        let length = if is_whole_number {
            digits
        } else {
            let mut values = serde_json::Deserializer::from_str(self.rest).into_iter::<&RawValue>();
            values.next().ok_or_else(malformed)??;
            values.byte_offset()
        };
        let (json, rest) = self.rest.split_at(length);
        self.rest = rest;
        Ok(Raw::Json(json))
    }

    /// Fails if anything is left.
    pub(crate) fn end(&mut self) -> Result<()> {
        self.peek().map_or(Ok(()), |_| Err(malformed()))
    }

    #[inline]
    fn peek(&mut self) -> Option<u8> {
        if self.rest.bytes().next()? <= b' ' {
            self.rest = self.rest.trim_ascii_start();
        }
        self.rest.bytes().next()
    }

    #[inline]
    fn expect(&mut self, mark: u8) -> Result<()> {
        if self.peek() != Some(mark) {
            return Err(malformed());
        }
        self.rest = &self.rest[1..];
        Ok(())
    }
}

#[cold]
fn malformed() -> Error {
    Error::custom("not a JSON object")
}

/// The place of the closing quote, unless a backslash comes first.
#[inline(always)]
fn end_of_plain_string(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xff;
    // The lowest bit that is set marks the first byte of `word` that equals `byte`.
    let marks = |word: u64, byte: u8| {
        let differences = word ^ (ONES * u64::from(byte));
        differences.wrapping_sub(ONES) & !differences & (ONES << 7)
    };
    let (words, tail) = bytes.as_chunks::<8>();
    let in_words = words.iter().enumerate().find_map(|(at, word)| {
        let word = u64::from_le_bytes(*word);
        let found = marks(word, b'"') | marks(word, b'\\');
        (found != 0).then(|| at * 8 + found.trailing_zeros() as usize / 8)
    });
    let in_tail = || Some(words.len() * 8 + tail.iter().position(|it| matches!(it, b'"' | b'\\'))?);
    in_words.or_else(in_tail).filter(|&end| bytes[end] == b'"')
}

impl<'a> MapAccess<'a> for Cursor<'a> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.key()?.map(|key| seed.deserialize(CowStrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value> {
        seed.deserialize(self)
    }
}

impl<'a> Deserializer<'a> for &mut Cursor<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.peek() == Some(b'{') && self.depth < MAX_DEPTH {
            self.open()?;
            self.depth += 1;
            let object = visitor.visit_map(&mut *self);
            self.depth -= 1;
            return object;
        }
        match self.value()? {
            Raw::Null => visitor.visit_unit(),
            Raw::Plain(text) => visitor.visit_borrowed_str(text),
            Raw::Json(json) => match json.parse() {
                Ok(number) => visitor.visit_u64(number),
                Err(_) => serde_json::Deserializer::from_str(json).deserialize_any(visitor),
            },
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.peek() {
            Some(b'n') => self.deserialize_any(visitor),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.value().and_then(|_| visitor.visit_unit())
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde::Deserialize;
    use serde_json::Value;

    use super::*;

    const ROW: &str = r#"{"a":"plain text, é", "b\n" :"a \" quote","c":{"d":[1,{"e":null}],"f":0,"g":{}},"h":-1.5e3,"i":120,"j":null,"k":true}"#;

    proptest! {
        #[test]
        fn it_reads_what_serde_json_reads(edits in prop::collection::vec((0..120_usize, r#"[ ,:{}"\\01én]?"#), 0..3)) {
            let mut parts: Vec<_> = ROW.chars().map(String::from).collect();
            for (at, text) in edits {
                parts[at.min(ROW.chars().count() - 1)] = text;
            }
            let text = parts.concat();
            let mut cursor = Cursor::new(&text);
            let ours = Value::deserialize(&mut cursor).ok().filter(|_| cursor.end().is_ok());
            prop_assert_eq!(ours, serde_json::from_str(&text).ok());
        }
    }
}
