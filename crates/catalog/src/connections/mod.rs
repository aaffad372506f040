//! The providers that a workspace connects by itself, and the gateway that a deployment can.

pub mod gateway;
mod realtime;
mod subscriptions;

use std::sync::Arc;

use opengeni_contracts::Id;
use opengeni_input::{Diagnostic, Report};
use opengeni_settings::Settings;
use opengeni_settings::codes::DUPLICATE_ID;
use opengeni_settings::names::*;

pub use realtime::RealtimeModel;

use crate::catalog::Shared;
use crate::defaults::Defaults;
use crate::model::Declaration;
use crate::{Model, Provider};

/// An account that a workspace connects, and whose models it then sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connection {
    /// A ChatGPT subscription, with the `codex/` models.
    Codex,
    /// A SuperGrok subscription, with the `supergrok/` models. Release 0.6.9 has none.
    SuperGrok,
    /// The workspace's own key for Vercel's AI Gateway, with the `workspace-gateway/` models.
    /// Release 0.6.9 has none.
    WorkspaceGateway,
}

/// What one connection adds to a catalog.
#[derive(Debug)]
pub(crate) struct Overlay {
    pub(crate) connection: Connection,
    pub(crate) provider: Arc<Provider>,
    pub(crate) models: Vec<Model>,
    /// The ids that are left out, because the registry has them.
    clashes: Vec<Id>,
}

impl Connection {
    pub(crate) const COUNT: usize = 3;

    /// The id of its provider.
    pub const fn provider_id(self) -> &'static str {
        match self {
            Self::Codex => "codex-subscription",
            Self::SuperGrok => "supergrok-subscription",
            Self::WorkspaceGateway => "workspace-gateway",
        }
    }

    /// What the ids of its models start with.
    pub const fn model_prefix(self) -> &'static str {
        match self {
            Self::Codex => "codex/",
            Self::SuperGrok => "supergrok/",
            Self::WorkspaceGateway => "workspace-gateway/",
        }
    }

    /// The model for live voice that a subscription has. The gateway's are [`RealtimeModel`]s.
    pub const fn realtime_model_id(self) -> Option<&'static str> {
        match self {
            Self::Codex => Some("gpt-live-1-boulder-alpha"),
            Self::SuperGrok => Some("supergrok/grok-voice-think-fast-2.0"),
            Self::WorkspaceGateway => None,
        }
    }

    /// The switch that lets workspaces connect it. The gateway needs none.
    pub(crate) const fn switch(self) -> Option<&'static str> {
        match self {
            Self::Codex => Some(OPENGENI_CODEX_SUBSCRIPTION_ENABLED),
            Self::SuperGrok => Some(OPENGENI_SUPERGROK_SUBSCRIPTION_ENABLED),
            Self::WorkspaceGateway => None,
        }
    }

    pub(crate) fn is_enabled(self, settings: &Settings) -> bool {
        match self {
            Self::Codex => settings.codex.subscription_enabled,
            Self::SuperGrok => settings.supergrok.subscription_enabled,
            Self::WorkspaceGateway => true,
        }
    }

    fn declare(self, defaults: &Defaults) -> (Arc<Provider>, Vec<Declaration>) {
        match self {
            Self::Codex => subscriptions::codex(defaults),
            Self::SuperGrok => subscriptions::supergrok(defaults),
            Self::WorkspaceGateway => gateway::declare(None, defaults),
        }
    }

    /// A model of the registry keeps its name, and a built-in one gives way.
    pub(crate) fn overlay(self, shared: &Shared) -> Overlay {
        let (provider, declarations) = self.declare(&shared.defaults);
        let (clashing, free): (Vec<_>, _) =
            declarations.into_iter().partition(|it| shared.is_in_registry(&it.id));
        Overlay {
            connection: self,
            provider,
            models: Model::all(free, &shared.defaults, &shared.prices),
            clashes: clashing.into_iter().map(|model| model.id).collect(),
        }
    }
}

impl Overlay {
    /// With a clash, the TypeScript services would fail every turn on a subscription that is turned on.
    pub(crate) fn report_clashes(&self, report: &mut Report) {
        let Some(switch) = self.connection.switch() else { return };
        for id in &self.clashes {
            let predicate = format!(
                "declares `{id}`, which is a model of a subscription that {switch} turns on"
            );
            let error = Diagnostic::new(&DUPLICATE_ID, [OPENGENI_MODEL_PROVIDERS_JSON], predicate);
            report.push(error.given([switch]).with_hint("give the registry's model another name"));
        }
    }
}
