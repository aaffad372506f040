#![doc = include_str!("../README.md")]

mod approval;
mod attribution;
mod capabilities;
pub mod codes;
mod connection;
mod entitlements;
mod first_party_tool;
mod identity;
mod modes;
pub mod registry;
mod release;
mod repository;
mod turn_policy;

pub use approval::ApprovalPolicy;
pub use attribution::{BillingAttribution, CredentialSource, Metering, UpstreamPayer};
pub use capabilities::{
    CachingMode, Capabilities, Capability, HostedTools, Latency, LatencyMode, Modality,
    PromptCaching, Reasoning, Support, Transports,
};
pub use connection::{ConnectionKind, ConnectionRef, ResourceKind, SelectedResource, SubjectScope};
pub use entitlements::{Entitlement, Entitlements, UsageLimits};
pub use first_party_tool::{FirstPartyTool, UnknownTool};
pub use identity::{DefinitionVersion, Id, InvalidValue};
pub use modes::{
    BillingMode, PlanMode, ProductAccessMode, ReasoningEffort, SandboxBackend, WireApi,
};
pub use opengeni_input::{Diagnostic, Env, Keyword, Map, UnknownKeyword};
pub use release::{Release, Word};
pub use repository::RepositorySelection;
pub use turn_policy::{
    LatencyChoice, MalformedPolicy, ModelSource, OtherRelease, Source, TurnExecutionPolicyV1,
};
