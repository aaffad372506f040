//! What is known of one call, and how its copies add to that.

use opengeni_config::catalog::Latency;
use opengeni_config::pricing::{Micros, Tokens, Usage};

use crate::finding::Place;
use crate::record::Source;
use crate::unpriced::Unpriced;

/// One call. A log's calls are all kept until its end, so this is small.
#[derive(Debug)]
pub(crate) struct Call {
    /// Its first row or, once its copies disagree, the row that showed it.
    pub(crate) place: Place,
    /// Who wrote it. Among its copies, the worker's line comes first.
    pub(crate) source: Source,
    /// How many rows carry it.
    pub(crate) rows: u64,
    /// What its copies disagree on.
    pub(crate) conflict: Option<&'static str>,
    /// The model's own id, whichever name a row used.
    pub(crate) model: Box<str>,
    pub(crate) tokens: Tokens,
    /// A reply's usage, where it says more than `tokens`: several requests, or a gateway's bill.
    pub(crate) usage: Option<Box<Usage>>,
    pub(crate) turn_latency: Option<Latency>,
    /// A reply of the Responses API says so, which fails a turn of any other speed.
    pub(crate) was_served_as_standard: bool,
    pub(crate) recorded: Recorded,
    pub(crate) unpriced: Unpriced,
    /// Its values in the fields that the log is grouped by. One that no copy has is empty.
    pub(crate) group: Box<[String]>,
}

/// What OpenGeni wrote down about a call's charge.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Recorded {
    pub(crate) basis: Option<Basis>,
    /// The speed that it was charged at. For a compaction, that is not its turn's.
    pub(crate) latency: Option<Latency>,
    pub(crate) price: Option<Micros>,
    pub(crate) debit: Option<Micros>,
    pub(crate) provider_cost: Option<Micros>,
}

/// What a call's price was taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    Rates,
    GatewayBill,
    /// It is paid for elsewhere.
    External,
}

impl Call {
    /// Takes in another copy. The outcome does not depend on which of the two came first.
    pub(crate) fn merge(&mut self, copy: Self) {
        self.rows += copy.rows;
        if self.conflict.is_some() {
            return;
        }
        let place = copy.place;
        if let Err(conflict) = self.learn_from(copy) {
            (self.conflict, self.place) = (Some(conflict), place);
        }
    }

    fn learn_from(&mut self, copy: Self) -> Result<(), &'static str> {
        if let Some(conflict) = copy.conflict {
            return Err(conflict);
        } else if self.model != copy.model {
            return Err("model");
        } else if self.tokens != copy.tokens {
            return Err("tokens");
        }
        agree(&mut self.usage, copy.usage, "usage")?;
        agree(&mut self.turn_latency, copy.turn_latency, "latency mode")?;
        let (own, other) = (&mut self.recorded, copy.recorded);
        agree(&mut own.basis, other.basis, "kind of billing")?;
        agree(&mut own.latency, other.latency, "latency mode")?;
        agree(&mut own.price, other.price, "recorded price")?;
        agree(&mut own.debit, other.debit, "debit")?;
        agree(&mut own.provider_cost, other.provider_cost, "provider's cost")?;

        self.source = self.source.min(copy.source);
        self.was_served_as_standard |= copy.was_served_as_standard;
        self.unpriced.merge(copy.unpriced);
        // Copies are written moments apart, so they may fall on two days. The earlier one counts.
        for (own, other) in self.group.iter_mut().zip(copy.group) {
            if own.is_empty() || (!other.is_empty() && other < *own) {
                *own = other;
            }
        }
        Ok(())
    }
}

/// Keeps what either copy says, and fails with `what` if they say different things.
fn agree<T: PartialEq>(
    own: &mut Option<T>,
    other: Option<T>,
    what: &'static str,
) -> Result<(), &'static str> {
    match other {
        Some(other) if own.as_ref().is_some_and(|own| *own != other) => return Err(what),
        Some(other) => *own = Some(other),
        None => {}
    }
    Ok(())
}
