//! How the releases' workers, with the Agents SDK that each pins, differ over a call.

use opengeni_contracts::Release;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Worker {
    /// Whether a call counts only if it is seen to complete. A stream then ends at its first
    /// terminal event, its output items must be in order, and an unknown finish reason fails it.
    /// Otherwise a response that failed or is incomplete is charged, and the turn goes on.
    pub(crate) requires_completion: bool,
    /// Whether it records what the provider is likely to bill.
    pub(crate) records_provider_cost: bool,
}

impl Worker {
    pub(crate) const fn of(release: Release) -> Self {
        match release {
            Release::V0_6_9 => Self { requires_completion: false, records_provider_cost: false },
            Release::V0_18_0 => Self { requires_completion: true, records_provider_cost: true },
        }
    }
}
