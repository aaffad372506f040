//! The declarations. Each file also holds the rules and derived values of its own sections.

#![allow(clippy::struct_excessive_bools, reason = "a section mirrors independent switches")]

mod access;
mod agent;
mod billing;
mod models;
mod sandbox;
mod sandbox_providers;
mod self_hosted;
mod service;
mod storage;
mod temporal;

pub use access::{Access, Accounts, GithubApp, Integrations};
pub use agent::{Agent, CORE_PLACEHOLDER, Mcp, Toolspace};
pub use billing::Billing;
pub use models::{Azure, BuiltInProvider, Codex, Context, ItemIds, Models, ResponsesTransport};
pub use sandbox::{Desktop, Git, Leases, RecordingCodec, Sandbox};
pub use sandbox_providers::{
    Blaxel, Cloudflare, Daytona, Docker, E2b, E2bPersistence, E2bTimeoutAction, Modal,
    ModalPersistence, Runloop, Vercel,
};
pub use self_hosted::{Nats, NatsCallout, NatsLogin, SelfHosted};
pub use service::{Api, Database, Observability, RlsStrategy, Service, StartupRetry};
pub use storage::{Documents, EmbeddingProvider, ObjectStorage, StorageBackend};
pub use temporal::Temporal;

/// The name of each variable, as a constant that the compiler checks.
pub mod names {
    pub use super::access::names::*;
    pub use super::agent::names::*;
    pub use super::billing::names::*;
    pub use super::models::names::*;
    pub use super::sandbox::names::*;
    pub use super::sandbox_providers::names::*;
    pub use super::self_hosted::names::*;
    pub use super::service::names::*;
    pub use super::storage::names::*;
    pub use super::temporal::names::*;
}
