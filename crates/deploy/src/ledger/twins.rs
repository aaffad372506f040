//! The worker records each call twice, as a line and as an event. A log with both counts it once.

use opengeni_config::input::Set;

use super::row::{Kind, Row};

/// How many calls of each kind can wait for their twin. It keeps memory constant.
const MAX_WAITING: usize = 100_000;
const LONGEST_KEY: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Twins {
    lines: Calls,
    events: Calls,
    key: String,
}

/// The calls of one kind that have been counted, and whose twin has not come.
#[derive(Debug, Default)]
struct Calls {
    waiting: Set<Box<str>>,
    /// Whether there are more, whose twin would not be recognised.
    has_more: bool,
}

impl Calls {
    fn exist(&self) -> bool {
        self.has_more || !self.waiting.is_empty()
    }
}

impl Twins {
    /// Whether the call in `row` has been counted as a row of the other kind.
    pub(super) fn is_second(&mut self, kind: Kind, row: &Row<'_>) -> bool {
        let (own, other) = match kind {
            Kind::WorkerLine => (&mut self.lines, &mut self.events),
            Kind::SessionEvent => (&mut self.events, &mut self.lines),
            _ => return false,
        };
        let is_full = own.waiting.len() == MAX_WAITING;
        if is_full && other.waiting.is_empty() {
            own.has_more = true;
            return false;
        }
        let Some(source_key) = row.source_key.text() else {
            // Release 0.18.0 logs no key. An event without one is not the worker's, and has no twin.
            own.has_more |= kind == Kind::WorkerLine;
            return false;
        };
        // These two make OpenGeni's own key against a second debit.
        self.key.clear();
        self.key.extend([&*row.turn_id.text().unwrap_or_default(), ":", &*source_key]);
        if other.waiting.swap_remove(self.key.as_str()) {
            return true;
        }
        if is_full || self.key.len() > LONGEST_KEY {
            own.has_more = true;
        } else {
            own.waiting.insert(self.key.as_str().into());
        }
        false
    }

    /// Whether a call may have been counted twice.
    pub(super) fn are_in_doubt(&self) -> bool {
        (self.lines.has_more && self.events.exist()) || (self.events.has_more && self.lines.exist())
    }
}
