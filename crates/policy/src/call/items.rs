//! The output items that a stream has finished, in constant space.

use opengeni_input::js;

use super::error::CallError;
use super::event::{Event, Output};

/// Where the last event has no output, the Agents SDK puts it together from these.
#[derive(Debug, Default)]
pub(super) struct FinishedItems {
    output: Output,
    /// The lowest index that has not finished.
    next: u64,
    /// Bit `n` is set if the index `next + n` has finished.
    ahead: u128,
    /// The last index that was too far ahead for those bits.
    stray: Option<u64>,
}

impl FinishedItems {
    /// Takes a `response.output_item.done` event. Each index may finish once.
    pub(super) fn push(&mut self, event: &Event) -> Result<(), CallError> {
        let (Some(index), Some(item)) = (event.output_index, event.item) else {
            return Err(CallError::UnreadableOutput);
        };
        self.output.push(item);
        let index = js::to_whole(index).unwrap_or(u64::MAX);
        let offset = index.checked_sub(self.next).ok_or(CallError::UnreadableOutput)?;
        if offset >= u128::BITS.into() {
            // So far ahead, it can only leave a gap.
            self.output = Output::Unreadable;
            let is_repeated = self.stray.replace(index) == Some(index);
            return if is_repeated { Err(CallError::UnreadableOutput) } else { Ok(()) };
        }
        if self.ahead & (1 << offset) != 0 {
            return Err(CallError::UnreadableOutput);
        }
        self.ahead |= 1 << offset;
        while self.ahead & 1 == 1 {
            self.ahead >>= 1;
            self.next += 1;
        }
        Ok(())
    }

    /// The output of a response whose last event lists `listed`.
    pub(super) fn complete(&self, listed: Output) -> Output {
        let is_listed = matches!(listed, Output::Readable | Output::Unreadable);
        if is_listed || self.output == Output::Missing {
            listed
        } else if self.ahead != 0 {
            Output::Unreadable
        } else {
            self.output
        }
    }
}
