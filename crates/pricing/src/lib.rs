#![doc = include_str!("../README.md")]

mod bill;
pub mod codes;
mod cost;
mod dollars;
mod load;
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
pub use opengeni_contracts::{Id, InvalidValue, Release, WireApi};
pub use opengeni_input::{Code, Diagnostic, Env, Keyword, Report, UnknownKeyword};
pub use price_list::PriceList;
pub use schedule::{Rate, RateDifference, Rates, Schedule, Tier};
pub use usage::{GatewayBill, MalformedUsage, Reply, TokenCounts, Tokens, Usage};
pub use video::{Resolution, VideoRates};
pub use warm::WarmRates;
