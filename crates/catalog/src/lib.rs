//! The providers and models of a deployment, with their prices, limits and digests.
//!
//! A catalog is built once and never changes, so every later call is one hash lookup.
//!
//! ```
//! use opengeni_catalog::Catalog;
//! use opengeni_settings::Env;
//!
//! let registry = r#"[{"id": "north", "baseUrl": "https://llm.north.example/v1", "apiKeyEnv": "NORTH_KEY",
//!                     "models": [{"id": "north/heron", "aliases": ["heron"]}]}]"#;
//! let env = Env::from_iter([("OPENGENI_MODEL_PROVIDERS_JSON", registry), ("NORTH_KEY", "n-1")]);
//! let catalog = Catalog::load(&env)?;
//!
//! let heron = catalog.get("heron").unwrap();
//! assert_eq!(heron.id(), "north/heron");
//! assert_eq!(heron.provider().request()?.url.expose(), "https://llm.north.example/v1/chat/completions");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod base_url;
mod built_in;
mod catalog;
mod checks;
pub mod codes;
mod codex;
mod defaults;
mod digest;
mod fields;
mod limits;
mod load;
mod model;
mod provider;
mod registry;
mod request;

pub use catalog::Catalog;
pub use digest::DefinitionField;
pub use limits::{ContextLimits, ExecutionLimits};
pub use model::Model;
pub use provider::{Provider, ProviderKind};
#[cfg(feature = "schema")]
pub use registry::registry_schema;
pub use request::{ProviderRequest, RequestError};
