#![doc = include_str!("../README.md")]

pub mod codes;
mod config;
mod own;
#[cfg(feature = "schema")]
mod schema;

pub use config::Config;
pub use opengeni_catalog as catalog;
pub use opengeni_catalog::Catalog;
pub use opengeni_contracts as contracts;
pub use opengeni_contracts::Release;
pub use opengeni_input as input;
pub use opengeni_input::{Diagnostic, Env, Report, Role, Secret, Severity, UrlText};
pub use opengeni_policy as policy;
pub use opengeni_pricing as pricing;
pub use opengeni_settings as settings;
pub use opengeni_settings::Settings;
pub use opengeni_temporal_conn as temporal;
#[cfg(feature = "schema")]
pub use schema::{schemas, schemas_in};

/// Runs the examples of the service author's guide.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/services.md")]
struct ServiceGuide;

/// Runs the README's example.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
