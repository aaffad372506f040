//! Objects with a fixed set of keys.

use smallvec::SmallVec;

use super::tree::Token;
use super::{Node, Read, Reported};
use crate::{Diagnostic, codes, text};

type Names = &'static [&'static str];

/// The keys that an object may have. Any other draws a warning, or an error if it is a near miss of
/// one that the object lacks.
#[derive(Clone, Copy, Debug)]
pub struct Keys {
    known: Names,
    added: Names,
    ignored: Names,
    misplaced: Names,
    is_closed: bool,
}

impl Keys {
    /// These keys.
    pub const fn new(known: Names) -> Self {
        Self { known, added: &[], ignored: &[], misplaced: &[], is_closed: false }
    }

    /// These keys too.
    #[must_use]
    pub const fn and(self, added: Names) -> Self {
        Self { added, ..self }
    }

    /// These keys read as absent, and draw no finding here.
    #[must_use]
    pub const fn ignoring(self, ignored: Names) -> Self {
        Self { ignored, ..self }
    }

    /// Any of these that is not known is an error, because ignoring it would do harm.
    #[must_use]
    pub const fn refusing(self, misplaced: Names) -> Self {
        Self { misplaced, ..self }
    }

    /// Every unknown key is an error.
    #[must_use]
    pub const fn closed(self) -> Self {
        Self { is_closed: true, ..self }
    }

    /// Whether every unknown key is an error.
    pub const fn is_closed(self) -> bool {
        self.is_closed
    }

    fn knows(self, key: &str) -> bool {
        self.known.contains(&key) || self.added.contains(&key)
    }

    fn all(self) -> impl Iterator<Item = &'static str> {
        self.known.iter().chain(self.added).copied()
    }
}

/// An object whose keys have been checked.
#[derive(Debug)]
pub struct Object<'a> {
    node: Node<'a>,
    keys: Keys,
    /// The entries that have one of `keys`, as written.
    entries: SmallVec<[(&'a str, Node<'a>); 8]>,
    /// The keys that were meant by those that are misspelt.
    misspelt: Vec<(&'static str, Reported)>,
}

impl<'a> Node<'a> {
    /// An object, having reported every key that is not one of `keys`.
    pub fn object(self, keys: Keys) -> Read<Object<'a>> {
        if !matches!(self.token(), Token::Object { .. }) {
            return Err(self.wrong_type("an object"));
        }
        let mut object =
            Object { node: self, keys, entries: SmallVec::new(), misspelt: Vec::new() };
        let mut has_stray_keys = false;
        for (key, value) in self.pairs() {
            if keys.knows(key) {
                object.entries.push((key, value));
            } else {
                has_stray_keys = true;
            }
        }
        if has_stray_keys {
            object.report_stray_keys();
        }
        Ok(object)
    }
}

impl<'a> Object<'a> {
    /// Reads a key that must be there.
    pub fn required<T>(&self, key: &str, read: impl FnOnce(Node<'a>) -> Read<T>) -> Read<T> {
        let missing = || self.node.refuse_key(key, &codes::MISSING_KEY, format_args!("is missing"));
        read(self.find(key)?.ok_or_else(missing)?)
    }

    /// Reads a key that may be left out.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(Node<'a>) -> Read<T>,
    ) -> Read<Option<T>> {
        self.find(key)?.map(read).transpose()
    }

    #[inline]
    fn find(&self, key: &str) -> Read<Option<Node<'a>>> {
        debug_assert!(self.expects(key), "`{key}` is not among the object's keys");
        match self.misspelt.iter().find(|(meant, _)| *meant == key) {
            Some((_, reported)) => Err(*reported),
            None => {
                Ok(self.entries.iter().rfind(|(name, _)| *name == key).map(|(_, value)| *value))
            }
        }
    }

    fn expects(&self, key: &str) -> bool {
        self.keys.knows(key) || self.keys.ignored.contains(&key)
    }

    #[cold]
    fn report_stray_keys(&mut self) {
        let Self { node, keys, .. } = *self;
        let mut lacking: Vec<_> = keys.all().filter(|key| node.get(key).is_none()).collect();
        for (position, (key, _)) in (1..).zip(node.pairs()) {
            if self.expects(key) {
                continue;
            }
            if keys.misplaced.contains(&key) {
                node.refuse_key(key, &codes::MISPLACED_KEY, format_args!("does not belong there"));
            } else if let Some(meant) = text::near_miss(key, lacking.iter().copied()) {
                lacking.retain(|key| *key != meant);
                let reported = node.refuse_key(
                    meant,
                    &codes::MISSPELT_KEY,
                    format_args!("is misspelt: write `{meant}`"),
                );
                self.misspelt.push((meant, reported));
            } else {
                let code = if keys.is_closed { &codes::MISPLACED_KEY } else { &codes::UNKNOWN_KEY };
                node.flag_with(code, |code| {
                    Diagnostic::new(code, [], format!("has an unknown key in position {position}"))
                });
            }
        }
    }
}
