use std::iter;
use std::str::FromStr;

use crate::MalformedUsage;

const DECIMALS: usize = 18;

/// A cost as a gateway reports it: dollars as decimal text, with up to 18 decimals. It is held
/// exactly, because the margin applies before any rounding.
///
/// ```
/// use opengeni_pricing::Dollars;
///
/// assert!("0.0000125".parse::<Dollars>().is_ok());
/// assert!("1.25e-5".parse::<Dollars>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dollars {
    /// In units of the last decimal. It saturates far above any cost that can be charged.
    units: u128,
}

impl Dollars {
    /// This amount times `bps` ten-thousandths, in micros and rounded up.
    pub(crate) fn micros_at(self, bps: u64) -> Option<u64> {
        const UNITS_PER_MICRO: u128 = 1_000_000_000_000;
        self.units.checked_mul(bps.into())?.div_ceil(UNITS_PER_MICRO * 10_000).try_into().ok()
    }
}

impl FromStr for Dollars {
    type Err = MalformedUsage;

    fn from_str(text: &str) -> Result<Self, MalformedUsage> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        let has_leading_zero = whole.len() > 1 && whole.starts_with('0');
        if !is_number(whole)
            || !is_number(fraction)
            || has_leading_zero
            || fraction.len() > DECIMALS
        {
            return Err(MalformedUsage::new("inferenceCost", "is not a plain decimal number"));
        }
        let digits = whole.bytes().chain(fraction.bytes().chain(iter::repeat(b'0')).take(DECIMALS));
        let shift =
            |units: u128, digit: u8| units.saturating_mul(10).saturating_add((digit - b'0').into());
        Ok(Self { units: digits.fold(0, shift) })
    }
}
