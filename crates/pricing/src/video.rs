//! What a generated video costs.

use crate::{CostError, Micros};

/// The one model that OpenGeni sells video from.
const MODEL: &str = "bytedance/seedance-2.5";
/// OpenGeni refuses to debit more than $1,000 for one video.
const MOST: Micros = Micros(1_000_000_000);

opengeni_input::keywords! {
    /// The height of a generated video.
    pub enum Resolution {
        /// 480 lines.
        P480 = "480p",
        /// 720 lines.
        P720 = "720p",
    }
}

/// What a second of video costs.
///
/// ```
/// use opengeni_pricing::{Micros, Resolution, VideoRates};
///
/// let rates = VideoRates { at_480p: Micros(150_000), at_720p: Micros(350_000) };
/// assert_eq!(rates.cost("bytedance/seedance-2.5", Resolution::P720, 4)?, Micros(1_400_000));
/// # Ok::<(), opengeni_pricing::CostError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VideoRates {
    /// A second at 480p.
    pub at_480p: Micros,
    /// A second at 720p.
    pub at_720p: Micros,
}

impl VideoRates {
    /// The credits to debit for one video.
    pub fn cost(
        &self,
        model: &str,
        resolution: Resolution,
        seconds: u64,
    ) -> Result<Micros, CostError> {
        if model != MODEL {
            return Err(CostError::MissingPricing(model.to_owned()));
        }
        if seconds == 0 {
            return Err(CostError::EmptyVideo);
        }
        let Micros(rate) = match resolution {
            Resolution::P480 => self.at_480p,
            Resolution::P720 => self.at_720p,
        };
        let cost = Micros(rate.saturating_mul(seconds));
        (Micros(1)..=MOST).contains(&cost).then_some(cost).ok_or(CostError::VideoOutOfRange)
    }
}
