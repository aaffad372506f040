//! The usage in one row of a log: a whole reply, or counts that stand among other fields, as they do
//! in the worker's own lines and events.

use std::fmt;

use serde::de::MapAccess;

use super::field::{Field, Shape};
use super::reply::{self, Parts};
use super::written::{self, Count, INPUT, OUTPUT, Written, trusted};
use super::{MalformedUsage, Reply, Tokens, unpriced, worker};

/// What the worker calls the cached part of the input when it logs a call.
const CACHED: &str = "cachedTokens";

/// Gathers the usage of a row while its caller reads the row's other fields, in the same pass.
#[derive(Default)]
pub struct LoggedUsage {
    reply: Parts,
    beside: Written,
    cached: Count,
}

impl LoggedUsage {
    /// Reads the next value of `row` if `key` bears on the charge, and says whether it did.
    pub fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        row: &mut A,
    ) -> Result<bool, A::Error> {
        if key == CACHED {
            self.cached = row.next_value()?;
        } else if let Some(key) = written::Key::from_text(key) {
            self.beside.read(key, row)?;
        } else if let Some(key) = reply::Key::from_text(key) {
            self.reply.read(&key, row)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether the row has the key `usage`, whatever stands there.
    pub fn has_usage_key(&self) -> bool {
        self.reply.usage.is_present()
    }

    /// Whether its `usage` has a key for tokens.
    pub fn has_counts_in_usage(&self) -> bool {
        self.reply.usage.value().is_some_and(has_counts)
    }

    /// Whether a key for tokens stands among its other fields.
    pub fn has_counts_beside(&self) -> bool {
        has_counts(&self.beside)
    }

    /// The reply as the worker would charge it, and the tokens of all its requests.
    pub fn reply(&self) -> Result<(Reply, Tokens), MalformedUsage> {
        let metered = match self.reply.usage.value() {
            Some(usage) => worker::meter(Some(usage))?,
            None => self.meter_beside()?,
        };
        let metered = metered.ok_or(MalformedUsage::NO_COUNTS)?;
        let tokens = metered.summed.requests.first().copied().unwrap_or_default();
        Ok((Reply::of(&self.reply, Some(metered)), tokens))
    }

    fn meter_beside(&self) -> Result<Option<worker::Metered>, MalformedUsage> {
        let mut metered = worker::meter(Some(&self.beside)).map_err(|error| {
            // This is how the worker logs a count that it did not get, or did not believe.
            let counts = [(INPUT[0], self.beside.input[0]), (OUTPUT[0], self.beside.output[0])];
            let null = counts.into_iter().find(|(_, count)| *count == Count::Null);
            null.map_or(error, |(key, _)| MalformedUsage::new(key, "is null"))
        })?;
        if self.cached.is_filled()
            && let Some(tokens) = metered.as_mut().and_then(|it| it.summed.requests.first_mut())
        {
            tokens.cached =
                trusted(&self.cached).ok_or(MalformedUsage::new(CACHED, worker::NOT_A_COUNT))?;
        }
        Ok(metered)
    }

    /// Hands to `take` each key whose tokens are not among those `priced`, with their number: other
    /// cache keys, cache writes, and the part of a total that is above input plus output.
    pub fn unpriced(&self, priced: Tokens, mut take: impl FnMut(&str, u64)) {
        unpriced::find(self.reply.usage.value().unwrap_or(&self.beside), priced, &mut take);
    }
}

fn has_counts(written: &Written) -> bool {
    written.input.iter().chain(&written.output).chain(&written.total).any(Field::is_present)
        || written.requests.iter().any(Field::is_present)
        || written.miscased_input.or(written.miscased_output).is_some()
}

impl fmt::Debug for LoggedUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoggedUsage").finish_non_exhaustive()
    }
}
