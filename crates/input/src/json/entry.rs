use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::ops::{Deref, DerefMut};

use super::Node;
use super::node::Place;
use crate::{Code, Diagnostic, Severity};

/// Past this many faults, nothing in an element is trusted, which keeps lookups short.
const MAX_TRACKED: usize = 32;

/// Where reading one element went wrong, so that no rule repeats it or runs on a filler.
pub(super) struct Faults<'a> {
    pub(super) node: Node<'a>,
    /// Relative to `node`.
    pointers: RefCell<Vec<String>>,
}

impl<'a> Faults<'a> {
    pub(super) fn new(node: Node<'a>) -> Self {
        Self { node, pointers: RefCell::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pointers.borrow().is_empty()
    }

    /// Whether no fault lies at, above or below `pointer`.
    pub(super) fn spare(&self, pointer: &str) -> bool {
        let within = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        !self.pointers.borrow().iter().any(|fault| within(fault, pointer) || within(pointer, fault))
    }

    /// Reports a value that could not be read.
    pub(super) fn spoil(
        &self,
        place: &Place<'_>,
        code: &'static Code,
        say: impl FnOnce() -> String,
    ) {
        self.remember(|| place.pointer());
        self.report(|| place.pointer(), code, say);
    }

    pub(super) fn remember(&self, pointer: impl FnOnce() -> String) {
        if self.is_total() {
            return;
        }
        // Once nothing more can be said in detail, the cheapest record will do: the whole element.
        let mut pointers = self.pointers.borrow_mut();
        let is_futile = pointers.len() == MAX_TRACKED || self.node.findings.borrow().is_full();
        pointers.push(if is_futile { String::new() } else { pointer() });
    }

    /// Whether the element is at fault as a whole.
    pub(super) fn is_total(&self) -> bool {
        self.pointers.borrow().last().is_some_and(String::is_empty)
    }

    pub(super) fn report<P: Into<Cow<'static, str>>>(
        &self,
        pointer: impl FnOnce() -> String,
        code: &'static Code,
        say: impl FnOnce() -> P,
    ) {
        self.node.findings.borrow_mut().push_with(code.severity, || {
            Diagnostic::new(code, [], say()).at(self.node.place.pointer() + &pointer())
        });
    }
}

/// A `T` read from a document. A part that could not be read was reported, and holds a filler.
pub struct Entry<'a, T> {
    value: T,
    faults: Faults<'a>,
}

impl<'a, T> Entry<'a, T> {
    pub(super) fn new(value: T, faults: Faults<'a>) -> Self {
        Self { value, faults }
    }

    /// Whether the part at `pointer`, relative to this entry, has no error so far.
    pub fn is_sound(&self, pointer: &str) -> bool {
        self.faults.spare(pointer)
    }

    /// Reports a finding about the part at `pointer`, unless that part already has an error.
    pub fn flag(
        &self,
        pointer: &str,
        code: &'static Code,
        predicate: impl Into<Cow<'static, str>>,
    ) {
        if self.is_sound(pointer) {
            self.faults.report(|| pointer.to_owned(), code, || predicate);
            if code.severity == Severity::Error {
                self.faults.remember(|| pointer.to_owned());
            }
        }
    }

    /// The value, if every part of it is sound.
    pub fn into_sound(self) -> Option<T> {
        self.faults.is_empty().then_some(self.value)
    }

    /// The value, fillers included, for rules that go on to other entries.
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T> Deref for Entry<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Entry<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T> fmt::Debug for Entry<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entry").field(&self.faults.node).finish()
    }
}
