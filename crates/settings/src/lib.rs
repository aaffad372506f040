//! OpenGeni's settings as typed sections, with their rules and what derives from them.
//!
//! Load them all, or only the section that a service needs:
//!
//! ```
//! use opengeni_settings::{Api, Env, Settings};
//!
//! let env = Env::from_iter([("OPENGENI_API_PORT", "9e3"), ("OPENGENI_AUTH_REQUIRED", "yes")]);
//! assert_eq!(Api::load(&env)?.port, 9000);
//!
//! let report = Settings::load(&env).unwrap_err();
//! assert_eq!(
//!     report.errors().next().unwrap().message(),
//!     "OPENGENI_ACCESS_KEY must be set when OPENGENI_AUTH_REQUIRED is on",
//! );
//! # Ok::<(), opengeni_settings::Report>(())
//! ```

mod assignment;
mod bounds;
pub mod codes;
mod database_url;
mod declare;
mod documents;
mod formats;
mod keys;
mod lifetime;
mod mcp;
mod mcp_urls;
mod moves;
mod patterns;
mod release;
mod retry;
mod rules;
mod sandbox_env;
mod sections;
mod settings;
mod source;
mod tools;
mod variable;
mod voice;

pub use assignment::Swallowed;
pub use backon::Sleeper;
pub use bounds::{Bounds, Pattern};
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
pub use tools::FirstPartyTools;
pub use variable::{Kind, Section, Value, Variable};
pub use voice::{VoiceProvider, VoiceProviderId};
