//! The worker records each call twice, as a line and as an event. A log with both counts it once.

use opengeni_config::input::Set;

use crate::row::Kind;

/// How many calls of each kind can wait for their twin. It keeps memory constant.
const MAX_WAITING: usize = 100_000;
const LONGEST_KEY: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct Twins {
    lines: Calls,
    events: Calls,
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
    /// Whether the call with this `key` has been counted as a row of the other kind.
    pub(crate) fn is_second(&mut self, kind: Kind, key: Option<&str>) -> bool {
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
        let Some(key) = key else {
            // Release 0.18.0 logs no key. An event without one is not the worker's, and has no twin.
            own.has_more |= kind == Kind::WorkerLine;
            return false;
        };
        if other.waiting.swap_remove(key) {
            return true;
        }
        if is_full || key.len() > LONGEST_KEY {
            own.has_more = true;
        } else {
            own.waiting.insert(key.into());
        }
        false
    }

    /// Whether a call may have been counted twice.
    pub(crate) fn are_in_doubt(&self) -> bool {
        (self.lines.has_more && self.events.exist()) || (self.events.has_more && self.lines.exist())
    }
}
