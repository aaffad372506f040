use std::fmt;

use serde::Serialize;

/// An amount in millionths of a US dollar. It displays in dollars, without rounding.
///
/// ```
/// use opengeni_pricing::Micros;
///
/// assert_eq!(Micros(2_500_000).to_string(), "$2.50");
/// assert_eq!(Micros(75_001).to_string(), "$0.075001");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Micros(pub u64);

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let below_a_cent = format!("{:04}", self.0 % 10_000);
        let (dollars, cents) = (self.0 / 1_000_000, self.0 / 10_000 % 100);
        f.pad(&format!("${dollars}.{cents:02}{}", below_a_cent.trim_end_matches('0')))
    }
}
