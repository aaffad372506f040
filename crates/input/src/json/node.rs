use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;

use serde::de::DeserializeOwned;
use validator::Validate;

use super::entry::{Entry, Faults};
use super::tree::Json;
use super::{constraints, strict};
use crate::{Code, Diagnostic, Map, Report, codes};

/// A position in a document, as links up the call stack. It becomes text only for a finding.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Root,
    Key(&'a Place<'a>, &'a str),
    Index(&'a Place<'a>, usize),
}

impl Place<'_> {
    pub(super) fn pointer(&self) -> String {
        let (parent, step) = match *self {
            Self::Root => return String::new(),
            Self::Key(parent, key) => (parent, key.replace('~', "~0").replace('/', "~1")),
            Self::Index(parent, index) => (parent, index.to_string()),
        };
        parent.pointer() + "/" + &step
    }
}

/// A value in a document that is being read. Findings made through it carry its JSON pointer.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) value: &'a Json<'a>,
    pub(super) place: Place<'a>,
    pub(super) findings: &'a RefCell<Report>,
    pub(super) reserved: &'static [&'static str],
    pub(super) skipped: Option<&'static str>,
}

impl<'a> Node<'a> {
    pub(super) fn root(value: &'a Json<'a>, findings: &'a RefCell<Report>) -> Self {
        Self { value, place: Place::Root, findings, reserved: &[], skipped: None }
    }

    fn child<'b>(&'b self, value: &'b Json<'b>, place: Place<'b>) -> Node<'b> {
        Node { value, place, findings: self.findings, reserved: &[], skipped: None }
    }

    /// The value under `key`, if this is an object that has it.
    pub fn get<'b>(&'b self, key: &'b str) -> Option<Node<'b>> {
        let Json::Object(entries) = self.value else { return None };
        let (_, value) = entries.iter().rfind(|(name, _)| name == key)?;
        Some(self.child(value, Place::Key(&self.place, key)))
    }

    /// The elements of a list. Anything else is reported and has none.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        let items = if let Json::Array(items) = self.value {
            &**items
        } else {
            self.flag_type("a list");
            &[]
        };
        items.iter().enumerate().map(|(at, item)| self.child(item, Place::Index(&self.place, at)))
    }

    /// The entries of an object. Anything else is reported and has none.
    pub fn entries(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        let entries: Map<_, _> = if let Json::Object(entries) = self.value {
            entries.iter().map(|(key, value)| (key.as_ref(), value)).collect()
        } else {
            self.flag_type("an object");
            Map::default()
        };
        entries
            .into_iter()
            .map(|(key, value)| (key, self.child(value, Place::Key(&self.place, key))))
    }

    /// As [`entries`](Self::entries), but a blank key is reported and skipped.
    pub fn named_entries(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        self.entries().filter(|(key, _)| {
            let is_blank = crate::js::is_blank(key);
            if is_blank {
                self.flag(&codes::INVALID_FIELD, "has a blank key");
            }
            !is_blank
        })
    }

    /// Whether this is a list with nothing in it.
    pub fn is_empty_list(&self) -> bool {
        matches!(self.value, Json::Array(items) if items.is_empty())
    }

    /// Makes each of `keys` an error, not a warning, wherever a later `read` does not expect it.
    #[must_use]
    pub fn reserving(self, keys: &'static [&'static str]) -> Self {
        Self { reserved: keys, ..self }
    }

    /// Makes a later `read` pass over the optional field `key`, which the caller reads by itself.
    #[must_use]
    pub fn skipping(self, key: &'static str) -> Self {
        Self { skipped: Some(key), ..self }
    }

    /// Reads a `T`, reporting every wrong type, missing key and broken constraint.
    ///
    /// `None` means that nothing of it could be read.
    pub fn read<T: DeserializeOwned + Validate>(&self) -> Option<Entry<'a, T>> {
        let faults = Faults::new(*self);
        let value: T = strict::read(&faults)?;
        if !faults.is_total()
            && let Err(errors) = value.validate()
        {
            constraints::report(&errors, &faults);
        }
        Some(Entry::new(value, faults))
    }

    /// Reads a `T` that has no constraints beyond its type, or reports why it cannot.
    pub fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        let faults = Faults::new(*self);
        strict::read(&faults).filter(|_| faults.is_empty())
    }

    /// Reports a finding about this value.
    pub fn flag(&self, code: &'static Code, predicate: impl Into<Cow<'static, str>>) {
        self.flag_with(code, &[], || predicate.into());
    }

    /// Reports a finding that also involves `others`. Past the report's limit it is only counted.
    pub fn flag_with<P: Into<Cow<'static, str>>>(
        &self,
        code: &'static Code,
        others: &[&str],
        predicate: impl FnOnce() -> P,
    ) {
        self.findings.borrow_mut().push_with(code.severity, || {
            Diagnostic::new(code, others.iter().copied(), predicate()).at(self.place.pointer())
        });
    }

    /// Reports a finding that `build` makes, at this value.
    pub fn report(&self, code: &'static Code, build: impl FnOnce(&'static Code) -> Diagnostic) {
        self.findings
            .borrow_mut()
            .push_with(code.severity, || build(code).at(self.place.pointer()));
    }

    fn flag_type(&self, expected: &str) {
        self.flag_with(&codes::WRONG_TYPE, &[], || strict::wrong_type(expected, self.value));
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.place.pointer()).finish()
    }
}
