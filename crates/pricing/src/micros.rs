use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

/// An amount in millionths of a US dollar. It displays in dollars, without rounding.
///
/// ```
/// use opengeni_pricing::Micros;
///
/// assert_eq!(Micros(2_500_000).to_string(), "$2.50");
/// assert_eq!(Micros(75_001).to_string(), "$0.075001");
/// assert_eq!([Micros(1), Micros(2)].iter().sum::<Micros>(), Micros(3));
/// ```
///
/// A sum stops at `u64::MAX`, some 18 million million dollars, so that it never wraps round to a
/// small bill. [`checked_add`](Self::checked_add) says when a sum is too large for TypeScript.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Micros(pub u64);

impl Micros {
    /// The sum, unless it is above 2^53 − 1, which a TypeScript service cannot read exactly.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        Some(self + other).filter(|sum| sum.0 <= opengeni_input::js::MAX_SAFE_INTEGER)
    }
}

impl Add for Micros {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Micros {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Micros {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self(0), Add::add)
    }
}

impl<'a> Sum<&'a Self> for Micros {
    fn sum<I: Iterator<Item = &'a Self>>(amounts: I) -> Self {
        amounts.copied().sum()
    }
}

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let below_a_cent = format!("{:04}", self.0 % 10_000);
        let (dollars, cents) = (self.0 / 1_000_000, self.0 / 10_000 % 100);
        f.pad(&format!("${dollars}.{cents:02}{}", below_a_cent.trim_end_matches('0')))
    }
}
