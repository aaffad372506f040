#![doc = include_str!("../README.md")]

mod base_url;
mod built_in;
mod catalog;
mod checks;
mod client;
pub mod codes;
mod connection;
mod connections;
mod cost;
mod declaration;
mod defaults;
mod digest;
mod digest_inputs;
mod fields;
mod gpt;
mod labels;
mod limits;
mod listing;
mod load;
mod model;
mod provider;
mod registry;
mod release;
mod request;
mod warnings;
mod wire;

pub use catalog::Catalog;
pub use connection::Connection;
pub use connections::{RealtimeModel, gateway};
pub use cost::Tariff;
pub use digest_inputs::{DefinitionField, DigestInput, Reach};
use limits::DeclaredLimits;
pub use limits::{ContextLimits, ExecutionLimits};
pub use listing::{ApiError, Mismatch, MismatchKind};
pub use model::Model;
pub use opengeni_contracts::{
    BillingAttribution, Capabilities, CredentialSource, DefinitionVersion, Id, Latency, Release,
    WireApi,
};
pub use opengeni_input::{Code, Diagnostic, Env, Keyword, Report, Secret, UnknownKeyword, UrlText};
pub use opengeni_pricing::{
    Cost, CostError, GatewayBill, Micros, PriceList, Reply, Resolution, Schedule, Tokens, Usage,
    VideoRates,
};
pub use opengeni_settings::Settings;
pub use provider::{Provider, ProviderKind, service_tier};
pub use registry::CREDENTIAL_KEYS;
#[cfg(feature = "schema")]
pub use registry::schema::registry_schema;
pub use request::{ApiBase, ProviderRequest, RequestError};
pub use wire::ClientModel;
