#![doc = include_str!("../README.md")]

mod call;
mod calls;
mod charge;
pub mod codes;
mod finding;
mod groups;
mod log;
mod models;
mod object;
mod reader;
mod record;
mod rows;
mod statement;
mod sums;
mod turns;
mod unpriced;

pub use finding::LogFinding;
pub use log::{Log, LogError, Terms};
pub use models::Billed;
pub use opengeni_config::catalog::{Catalog, Latency};
pub use opengeni_config::pricing::Micros;
pub use opengeni_config::{Config, Diagnostic, Env};
pub use rows::{Row, Rows};
pub use statement::{Statement, Totals};
pub use turns::{FailedTurn, Verification};
