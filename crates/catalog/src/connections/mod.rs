//! The providers that a workspace connects by itself, and the gateway that a deployment can.

pub mod gateway;
mod realtime;
mod subscriptions;

use std::sync::Arc;

pub use realtime::RealtimeModel;

use crate::declaration::Declaration;
use crate::defaults::Defaults;
use crate::{Connection, Provider};

/// The provider and models that `connection` adds to a catalog.
pub(crate) fn declare(
    connection: Connection,
    defaults: &Defaults,
) -> (Arc<Provider>, Vec<Declaration>) {
    match connection {
        Connection::Codex => subscriptions::codex(defaults),
        Connection::SuperGrok => subscriptions::supergrok(defaults),
        Connection::WorkspaceGateway => gateway::declare(None, defaults),
    }
}
