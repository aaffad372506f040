//! Loads and checks the whole configuration of an OpenGeni deployment, with the same settings,
//! digests, policies and charges as `@opengeni/config` 0.6.9 or 0.18.0.
//!
//! ```
//! use opengeni_config::{Config, Env};
//!
//! // A service calls `Config::from_env()`.
//! let config = Config::load(&Env::from_iter([("OPENGENI_AUTH_REQUIERD", "true")]))?;
//! for warning in config.warnings() {
//!     assert_eq!(warning.hint(), "did you mean OPENGENI_AUTH_REQUIRED?");
//! }
//!
//! let model = config.catalog().get("gpt-5.6-sol").unwrap();
//! assert_eq!(
//!     model.definition_version().to_string(),
//!     "sha256:9de089377b914cec49ad1ffb2a7d47cc449841ab13ccca60330b78d7ff90991f",
//! );
//! # Ok::<(), opengeni_config::Report>(())
//! ```
//!
//! The crates below this one are re-exported as modules, so it is the only dependency that a
//! service needs. Its `service` example takes a turn from acceptance to charge.

pub mod codes;
mod config;
mod own;
#[cfg(feature = "schema")]
mod schema;
mod warnings;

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
pub use validator::Validate;

/// Runs the examples of the service author's guide.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/services.md")]
struct ServiceGuide;

/// Runs the README's example.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
