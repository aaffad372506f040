//! Readers of scalars, lists and maps.

use std::hash::Hash;
use std::ops::RangeInclusive;

use super::tree::Token;
use super::{Node, Read, Reported};
use crate::{Diagnostic, Keyword, Map, Secret, Set, codes, js, text};

impl<'a> Node<'a> {
    /// Reports that this value is not what was `expected`, such as "a list".
    pub fn wrong_type(self, expected: &str) -> Reported {
        let found = match self.token() {
            Token::Null => "null",
            Token::Bool(_) => "a boolean",
            Token::Number(_) => "a number",
            Token::Text(_) => "text",
            Token::List { .. } => "a list",
            Token::Object { .. } => "an object",
        };
        self.refuse_with(&codes::WRONG_TYPE, |code| {
            Diagnostic::new(code, [], format!("must be {expected}, not {found}"))
        })
    }

    /// Whether this is `null`.
    pub fn is_null(self) -> bool {
        matches!(self.token(), Token::Null)
    }

    /// Whether this is a list.
    pub fn is_list(self) -> bool {
        matches!(self.token(), Token::List { .. })
    }

    /// Its value if it is a boolean. This reports nothing.
    pub fn as_boolean(self) -> Option<bool> {
        if let Token::Bool(value) = self.token() { Some(*value) } else { None }
    }

    /// Its value if it is a number. This reports nothing.
    pub fn as_number(self) -> Option<f64> {
        if let Token::Number(number) = self.token() { Some(*number) } else { None }
    }

    /// Its value if it is text. This reports nothing.
    pub fn as_text(self) -> Option<&'a str> {
        if let Token::Text(text) = self.token() { Some(text) } else { None }
    }

    /// `true` or `false`.
    pub fn boolean(self) -> Read<bool> {
        self.as_boolean().ok_or_else(|| self.wrong_type("true or false"))
    }

    /// A whole number that JavaScript holds exactly.
    pub fn whole(self) -> Read<u64> {
        let number = self.as_number().ok_or_else(|| self.wrong_type("a whole number"))?;
        let refuse =
            || self.refuse(&codes::WRONG_TYPE, "must be a whole number from 0 to 2^53 − 1");
        js::to_whole(number).ok_or_else(refuse)
    }

    /// A whole number, 1 or more.
    pub fn positive(self) -> Read<u64> {
        let number = self.whole()?;
        self.ensure(number > 0, "must be at least 1").map(|()| number)
    }

    /// Any text.
    pub fn text(self) -> Read<&'a str> {
        self.as_text().ok_or_else(|| self.wrong_type("text"))
    }

    /// Text that is not empty.
    pub fn filled_text(self) -> Read<&'a str> {
        let text = self.text()?;
        self.ensure(!text.is_empty(), "must not be empty").map(|()| text)
    }

    /// Text whose length in JavaScript is in `lengths`.
    pub fn text_of(self, lengths: RangeInclusive<usize>) -> Read<&'a str> {
        let text = self.text()?;
        if lengths.contains(&js::length(text)) {
            return Ok(text);
        }
        let (least, most) = lengths.into_inner();
        Err(self.refuse(&codes::INVALID_FIELD, format!("must have {least} to {most} characters")))
    }

    /// Letters, digits, `-` and `_`.
    pub fn slug(self) -> Read<&'a str> {
        let id = self.text()?;
        self.ensure(text::is_slug(id), "must be one or more letters, digits, `-` and `_`")?;
        Ok(id)
    }

    /// Text that may hold a credential. The mask is refused, so that what was written for display
    /// cannot load again with `<redacted>` as its token.
    pub fn unmasked_text(self) -> Read<&'a str> {
        let text = self.text()?;
        self.ensure(!text.contains(Secret::MASK), MASKED).map(|()| text)
    }

    /// One of the words of `K`.
    pub fn word<K: Keyword>(self) -> Read<K> {
        K::from_word(self.as_text().unwrap_or_default()).map_err(|unknown| {
            self.refuse_with(&codes::WRONG_TYPE, |code| {
                Diagnostic::new(code, [], unknown.to_string())
            })
        })
    }

    /// `None` for `null`, and otherwise what `read` makes of it.
    pub fn nullable<T>(self, read: impl FnOnce(Self) -> Read<T>) -> Read<Option<T>> {
        if self.is_null() { Ok(None) } else { read(self).map(Some) }
    }

    /// The items of a list.
    pub fn items(self) -> Read<impl Iterator<Item = Self>> {
        if self.is_list() { Ok(self.children()) } else { Err(self.wrong_type("a list")) }
    }

    /// Reads every item of a list, even those after a faulty one.
    pub fn list<T>(self, read: impl FnMut(Self) -> Read<T>) -> Read<Vec<T>> {
        let mut fault = Ok(());
        let keep = |item: Read<T>| item.map_err(|reported| fault = Err(reported)).ok();
        let items = self.items()?.map(read).filter_map(keep).collect();
        fault.map(|()| items)
    }

    /// A list of text in which no item is empty.
    pub fn names(self) -> Read<Vec<String>> {
        self.list(|item| item.filled_text().map(str::to_owned))
    }

    /// Passes if none of `items`, which were read from this list, stands twice.
    pub fn ensure_distinct<T: Hash + Eq>(self, items: impl IntoIterator<Item = T>) -> Read<()> {
        let mut seen = Set::default();
        self.ensure(items.into_iter().all(|item| seen.insert(item)), "must not repeat an entry")
    }

    /// The entries of an object whose keys are up to the user.
    pub fn entries(self) -> Read<Map<&'a str, Self>> {
        match self.token() {
            Token::Object { is_table, .. } => {
                is_table.set(true);
                Ok(self.pairs().collect())
            }
            _ => Err(self.wrong_type("an object")),
        }
    }

    /// As [`entries`](Self::entries), but a blank key is reported and left out.
    pub fn named_entries(self) -> Read<Map<&'a str, Self>> {
        let mut entries = self.entries()?;
        entries.retain(|key, _| self.ensure(!js::is_blank(key), "has a blank key").is_ok());
        Ok(entries)
    }

    /// Names with secret values, such as a query. Findings point at the whole map, because a name
    /// can be a pasted secret too.
    pub fn secrets(self) -> Read<Map<&'a str, Secret>> {
        let entries = self.entries()?;
        // zod drops this key.
        self.ensure(
            !entries.contains_key("__proto__"),
            "must not have a name that JavaScript drops",
        )?;
        let secret = |(name, value): (&'a str, Self)| {
            let text = value.as_text();
            let text = text
                .ok_or_else(|| self.refuse(&codes::WRONG_TYPE, "must have only text as values"))?;
            self.ensure(!text.contains(Secret::MASK), MASKED).map(|()| (name, text.into()))
        };
        entries.into_iter().map(secret).collect()
    }

    /// As [`secrets`](Self::secrets), with no value that could start a second header.
    pub fn headers(self) -> Read<Map<&'a str, Secret>> {
        let headers = self.secrets()?;
        let has_break = headers.values().any(|value| value.expose().contains(['\r', '\n']));
        self.ensure(!has_break, "must not have a line break in a value").map(|()| headers)
    }
}

const MASKED: &str = "has the mask `<redacted>` where the real value belongs";
