#![doc = include_str!("../README.md")]

mod assignment;
mod bounds;
pub mod codes;
mod components;
mod database_url;
mod declare;
mod documents;
mod formats;
mod keys;
mod lifetime;
mod loader;
mod mcp;
mod mcp_urls;
mod moves;
mod other_release;
mod patterns;
mod release;
mod retry;
mod rules;
mod sandbox_env;
mod sections;
mod settings;
mod shapes;
mod tools;
mod variable;
mod voice;
mod warnings;

pub use assignment::Swallowed;
pub use backon::Sleeper;
pub use bounds::{Bounds, Pattern};
pub use components::ComponentVariable;
pub use documents::{AuthMethod, JsonText, OAuthClient, SocialNetwork, SocialOAuthClient};
pub use keys::{EncryptionKey, TlsMaterial};
pub use lifetime::SandboxLifetime;
pub use mcp::McpServer;
pub use mcp_urls::{InvalidMcpUrl, InvalidWorkspaceId, WorkspaceId};
pub use moves::Move;
pub use opengeni_contracts::{
    ApprovalPolicy, BillingMode, ConnectionRef, Entitlement, Entitlements, FirstPartyTool,
    PlanMode, ProductAccessMode, ReasoningEffort, Release, SandboxBackend, UsageLimits,
};
pub use opengeni_input::{
    Code, Diagnostic, Env, Keyword, Map, Report, Secret, UnknownKeyword, UrlText,
};
pub use retry::FailedAttempt;
pub use sandbox_env::{GitIdentity, PreparationProfile, add_git_auth_pointers};
pub use sections::*;
pub use settings::Settings;
pub use shapes::api_base_fault;
pub use tools::FirstPartyTools;
pub use variable::{Kind, Section, Value, Variable};
pub use voice::{VoiceProvider, VoiceProviderId};
pub use warnings::reference_fault;
