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

pub use self::{
    access::*, agent::*, billing::*, media::*, models::*, oauth_apps::*, sandbox::*,
    sandbox_providers::*, self_hosted::*, service::*, storage::*, temporal::*,
};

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
