//! How two sets of rates differ.

use super::Rates;

/// One of the numbers in [`Rates`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rate {
    /// Micros per million input tokens.
    Input,
    /// Micros per million cached input tokens.
    CachedInput,
    /// Micros per million output tokens.
    Output,
    /// The margin, in basis points.
    Margin,
}

/// A number in which two sides differ. A side without rates has `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RateDifference {
    /// Which number it is.
    pub rate: Rate,
    /// Its value on the first side.
    pub left: Option<u64>,
    /// Its value on the second.
    pub right: Option<u64>,
}

impl Rates {
    /// Compares what two sides charge, so a rate that is left out counts as the one in its place.
    ///
    /// ```
    /// use opengeni_pricing::{Rate, Rates};
    ///
    /// let old = Rates { input: 2_000_000, cached_input: None, output: 6_000_000, margin_bps: None };
    /// let new = Rates { input: 3_000_000, margin_bps: Some(0), ..old };
    /// assert!(Rates::differences(Some(&old), Some(&new)).map(|it| it.rate).eq([Rate::Input]));
    /// ```
    pub fn differences(
        left: Option<&Self>,
        right: Option<&Self>,
    ) -> impl Iterator<Item = RateDifference> + use<> {
        let compare = |rate, read: fn(&Self) -> u64| RateDifference {
            rate,
            left: left.map(read),
            right: right.map(read),
        };
        let mut all = vec![compare(Rate::Input, |rates| rates.input)];
        // Where neither side has a cached rate, it would only repeat the input rate.
        if left.into_iter().chain(right).any(|rates| rates.cached_input.is_some()) {
            all.push(compare(Rate::CachedInput, Self::cached_or_input));
        }
        all.push(compare(Rate::Output, |rates| rates.output));
        all.push(compare(Rate::Margin, Self::margin));
        all.into_iter().filter(|it| it.left != it.right)
    }
}
