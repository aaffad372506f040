//! The providers that a workspace connects by itself, and the gateway that a deployment can.

pub mod gateway;
mod realtime;
mod subscriptions;

use std::sync::Arc;

use opengeni_contracts::Id;
use opengeni_input::{Diagnostic, Report};
use opengeni_pricing::PriceList;
use opengeni_settings::codes::DUPLICATE_ID;
use opengeni_settings::names::*;

pub use realtime::RealtimeModel;

use crate::declaration::Declaration;
use crate::defaults::Defaults;
use crate::{Connection, Model, Provider};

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
    fn declare(self, defaults: &Defaults) -> (Arc<Provider>, Vec<Declaration>) {
        match self {
            Self::Codex => subscriptions::codex(defaults),
            Self::SuperGrok => subscriptions::supergrok(defaults),
            Self::WorkspaceGateway => gateway::declare(None, defaults),
        }
    }

    /// A model of the registry keeps its name, and a built-in one gives way.
    pub(crate) fn overlay(
        self,
        defaults: &Defaults,
        prices: &PriceList,
        is_in_registry: impl Fn(&str) -> bool,
    ) -> Overlay {
        let (provider, declarations) = self.declare(defaults);
        let (clashing, free): (Vec<_>, _) =
            declarations.into_iter().partition(|it| is_in_registry(&it.id));
        Overlay {
            connection: self,
            provider,
            models: free.into_iter().map(|it| Model::new(it, defaults, prices)).collect(),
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
