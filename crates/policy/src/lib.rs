#![doc = include_str!("../README.md")]

mod audit;
mod breakage;
mod call;
mod error;
pub mod metadata;
mod release;
mod resolve;
mod turn;
mod verify;
mod workspace;

pub use audit::Audit;
pub use breakage::{Breakage, breakages};
pub use call::{
    Call, CallError, CallUsage, Debit, DebitMetadata, Meter, Outcome, TurnIds, UsageEvent,
};
pub use error::{Drift, PolicyError};
pub use opengeni_catalog::{
    ApiBase, ApiError, Capabilities, Catalog, Connection, ContextLimits, DefinitionField, Model,
    Provider, ProviderKind, ProviderRequest, Report, RequestError, Secret, Tariff, UrlText,
};
pub use opengeni_contracts::{
    DefinitionVersion, Id, Latency, LatencyChoice, MalformedPolicy, ModelSource, OtherRelease,
    ReasoningEffort, Release, Source, TurnExecutionPolicyV1, WireApi,
};
pub use opengeni_input::{Diagnostic, Keyword, UnknownKeyword};
pub use opengeni_pricing::{
    Cost, CostError, MalformedUsage, Micros, Reply, Schedule, TokenCounts, Tokens, Usage,
};
pub use opengeni_settings::{Env, Models};
pub use resolve::{Request, resolve};
pub use turn::Turn;
pub use verify::{TurnRow, verify};
pub use workspace::{Blocked, WorkspacePolicy};
