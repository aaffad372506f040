//! A place in a document, and the findings about it.

use std::borrow::Cow;
use std::{fmt, iter};

use super::tree::{Document, Token};
use crate::phrase::Phrase;
use crate::{Code, Diagnostic, UrlText, codes};

/// Proof that an error was reported. Only a [`Node`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported(());

/// A value, or proof that the reason for its absence was reported.
pub type Read<T> = Result<T, Reported>;

/// A value in a document that is being read. Findings made through it carry its JSON pointer.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document<'a>,
    index: usize,
}

impl<'a> Node<'a> {
    pub(super) fn root(document: &'a Document<'a>) -> Self {
        Self { document, index: 0 }
    }

    pub(super) fn token(self) -> &'a Token<'a> {
        &self.document.tokens[self.index]
    }

    /// The index after this value and all that it holds.
    fn end(self) -> usize {
        match *self.token() {
            Token::List { end } | Token::Object { end, .. } => end,
            _ => self.index + 1,
        }
    }

    /// A list's items, or an object's keys and values in turn.
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let (mut index, end) = (self.index + 1, self.end());
        iter::from_fn(move || {
            let child = (index < end).then_some(Self { index, ..self })?;
            index = child.end();
            Some(child)
        })
    }

    /// An object's entries as written. Anything else has none.
    pub(super) fn pairs(self) -> impl Iterator<Item = (&'a str, Self)> {
        let end = if let Token::Object { end, .. } = *self.token() { end } else { 0 };
        let mut index = self.index + 1;
        iter::from_fn(move || {
            let Token::Text(key) = self.document.tokens[..end].get(index)? else { return None };
            let value = Self { index: index + 1, ..self };
            index = value.end();
            Some((key.as_ref(), value))
        })
    }

    /// The value under `key`, if this is an object that has it.
    pub fn get(self, key: &str) -> Option<Self> {
        self.pairs().filter(|(name, _)| *name == key).last().map(|(_, value)| value)
    }

    /// The JSON pointer to this value. It is worked out only for a finding.
    fn pointer(self) -> Phrase {
        let (mut pointer, mut outer) = (Phrase::default(), Self::root(self.document));
        let holds_this = |node: &Self| (node.index..node.end()).contains(&self.index);
        while outer.index != self.index {
            if let Some((key, value)) = outer.pairs().find(|(_, value)| holds_this(value)) {
                pointer.push("/");
                match outer.token() {
                    Token::Object { is_table, .. } if is_table.get() => {
                        pointer.push_quote(None, &pointer_step(key))
                    }
                    _ => pointer.push(&pointer_step(key)),
                }
                outer = value;
            } else if let Some((index, item)) =
                outer.children().enumerate().find(|(_, it)| holds_this(it))
            {
                pointer.push(&format!("/{index}"));
                outer = item;
            } else {
                break;
            }
        }
        pointer
    }

    /// Reports a finding about this value.
    pub fn flag(self, code: &'static Code, predicate: impl Into<Cow<'static, str>>) {
        self.flag_with(code, |code| Diagnostic::new(code, [], predicate));
    }

    /// Reports the finding that `build` makes. Past the report's limit it is only counted.
    pub fn flag_with(self, code: &'static Code, build: impl FnOnce(&'static Code) -> Diagnostic) {
        let mut findings = self.document.findings.borrow_mut();
        findings.push_with(code.severity, || build(code).at_phrase(self.pointer()));
    }

    /// Reports an error about this value.
    pub fn refuse(self, code: &'static Code, predicate: impl Into<Cow<'static, str>>) -> Reported {
        self.refuse_with(code, |code| Diagnostic::new(code, [], predicate))
    }

    /// Reports the error that `build` makes. Past the report's limit it is only counted.
    pub fn refuse_with(
        self,
        code: &'static Code,
        build: impl FnOnce(&'static Code) -> Diagnostic,
    ) -> Reported {
        debug_assert_eq!(code.severity, crate::Severity::Error);
        self.flag_with(code, build);
        Reported(())
    }

    /// Reports an error about a key that this object has, or should have.
    pub(super) fn refuse_key(
        self,
        key: &str,
        code: &'static Code,
        predicate: fmt::Arguments<'_>,
    ) -> Reported {
        self.document.findings.borrow_mut().push_with(code.severity, || {
            let mut pointer = self.pointer();
            pointer.push(&format!("/{key}"));
            Diagnostic::new(code, [], predicate.to_string()).at_phrase(pointer)
        });
        Reported(())
    }

    /// Passes if `holds`. Otherwise `predicate` completes a sentence about this value.
    pub fn ensure(self, holds: bool, predicate: &'static str) -> Read<()> {
        if holds { Ok(()) } else { Err(self.refuse(&codes::INVALID_FIELD, predicate)) }
    }
}

/// A key as it stands in a pointer. It can be a URL with a login, as an OAuth issuer is.
fn pointer_step(key: &str) -> String {
    let is_url = key.contains("://") || (key.contains('@') && key.contains(':'));
    let key = if is_url { Cow::from(UrlText::from(key).redacted()) } else { key.into() };
    key.replace('~', "~0").replace('/', "~1")
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.pointer().as_str()).finish()
    }
}
