//! The declarations. Each file also holds the rules and derived values of its own sections.

#![allow(clippy::struct_excessive_bools, reason = "a section mirrors independent switches")]

mod access;
mod agent;
mod billing;
mod media;
mod models;
mod oauth_apps;
mod sandbox;
mod sandbox_providers;
mod self_hosted;
mod service;
mod storage;
mod temporal;

pub use access::{Access, Accounts, GithubApp, Integrations};
pub use agent::{Agent, CORE_PLACEHOLDER, Mcp, Toolspace};
pub use billing::Billing;
pub use media::{Video, VoiceInput};
pub use models::{
    Azure, BuiltInProvider, Codex, Context, ItemIds, Models, ResponsesTransport, SuperGrok,
};
pub use oauth_apps::{Atlassian, Fiken, GoogleDrive, PersonalGithub, Slack};
pub use sandbox::{Desktop, Git, Leases, RecordingCodec, Sandbox};
pub use sandbox_providers::{
    Blaxel, Browsers, Cloudflare, Daytona, Docker, E2b, E2bPersistence, E2bTimeoutAction, Modal,
    ModalPersistence, OpenSandbox, Runloop, Vercel,
};
pub use self_hosted::{Nats, NatsCallout, NatsLogin, SelfHosted};
pub use service::{
    Analytics, Api, ConcurrencyMode, Database, Observability, RlsStrategy, Service, StartupRetry,
    TurnWorker,
};
pub use storage::{CurationProvider, Documents, EmbeddingProvider, ObjectStorage, StorageBackend};
pub use temporal::Temporal;

/// The name of each variable, as a constant that the compiler checks.
pub mod names {
    pub use super::access::names::*;
    pub use super::agent::names::*;
    pub use super::billing::names::*;
    pub use super::media::names::*;
    pub use super::models::names::*;
    pub use super::oauth_apps::names::*;
    pub use super::sandbox::names::*;
    pub use super::sandbox_providers::names::*;
    pub use super::self_hosted::names::*;
    pub use super::service::names::*;
    pub use super::storage::names::*;
    pub use super::temporal::names::*;
}
