//! Model prices, and the exact cost of a call. Money is in micros: millionths of a US dollar.
//!
//! ```
//! use opengeni_pricing::{PriceList, Usage};
//!
//! let usage = Usage::from_json(
//!     r#"{"input_tokens": 10000, "input_tokens_details": {"cached_tokens": 8000}, "output_tokens": 100}"#,
//! )?;
//! let cost = PriceList::default().cost("gpt-5.6-sol", &usage)?;
//! assert_eq!(cost.output().0, 3_000);
//! assert_eq!(cost.total().to_string(), "$0.02125");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bill;
pub mod codes;
mod cost;
mod dollars;
mod micros;
mod price_list;
mod release;
mod schedule;
mod usage;
mod video;
mod warm;

pub use cost::{Cost, CostError, RequestCost};
pub use dollars::Dollars;
pub use micros::Micros;
pub use opengeni_contracts::{Id, InvalidValue, Release};
pub use opengeni_input::{Code, Keyword, UnknownKeyword};
pub use price_list::PriceList;
pub use schedule::{Rate, RateDifference, Rates, Schedule, Tier};
#[doc(hidden)]
pub use usage::LoggedUsage;
pub use usage::{GatewayBill, MalformedUsage, Reply, Tokens, Usage};
pub use video::{Resolution, VideoRates};
pub use warm::WarmRates;
