#![doc = include_str!("../README.md")]

mod audit;
mod import;
mod names;
mod price;
mod source;

pub use audit::{Audit, Difference, Figure, Unmatched};
pub use import::{Import, ImportError, ImportRequest};
pub use opengeni_config::{Catalog, Env};
pub use price::Boundary;
pub use source::{PriceSource, SourceError};
