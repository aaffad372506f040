//! The providers and models of a deployment, with their prices, limits and digests.
//!
//! A catalog is built once and never changes, so every later call is one hash lookup.
//!
//! ```
//! use opengeni_catalog::{Catalog, Env};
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
mod connections;
mod cost;
mod defaults;
mod digest;
mod gpt;
mod labels;
mod limits;
mod load;
mod model;
mod provider;
mod registry;
mod release;
mod request;
mod wire;

pub use catalog::Catalog;
pub use connections::{Connection, RealtimeModel, gateway};
pub use cost::Tariff;
pub use digest::{DefinitionField, DigestInput, Reach};
pub use limits::{ContextLimits, DeclaredLimits, ExecutionLimits};
pub use model::Model;
pub use opengeni_contracts::{
    BillingAttribution, Capabilities, CredentialSource, DefinitionVersion, Id, Latency, Release,
    WireApi,
};
pub use opengeni_input::{Code, Env, Keyword, Report, Secret, UnknownKeyword, UrlText};
pub use opengeni_pricing::{
    Cost, CostError, GatewayBill, PriceList, Reply, Resolution, Schedule, Usage, VideoRates,
};
pub use opengeni_settings::Settings;
pub use provider::{Provider, ProviderKind, service_tier};
pub use registry::CREDENTIAL_KEYS;
#[cfg(feature = "schema")]
pub use registry::schema::registry_schema;
pub use request::{ApiBase, ProviderRequest, RequestError};
pub use wire::ClientModel;
