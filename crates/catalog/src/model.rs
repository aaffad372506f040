use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use opengeni_contracts::{Capabilities, DefinitionVersion, Id, Keyword, Latency, Release};
use opengeni_pricing::{PriceList, Schedule};

use crate::declaration::{Declaration, GatewayRoute};
use crate::defaults::Defaults;
use crate::{Connection, ContextLimits, DeclaredLimits, ExecutionLimits, Provider, digest, labels};

/// A model on offer. A clone shares it, and it serialises as in the TypeScript services.
#[derive(Clone, Debug)]
pub struct Model(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    declared: Declaration,
    release: Release,
    limits: ExecutionLimits,
    context: ContextLimits,
    pricing: Option<Schedule>,
    /// The price of a Codex subscription's model at OpenAI's API.
    api_pricing: Option<Box<Schedule>>,
    /// Hashed on first use, since most models are never asked for.
    version: OnceLock<DefinitionVersion>,
}

impl Model {
    pub(crate) fn new(mut declared: Declaration, defaults: &Defaults, prices: &PriceList) -> Self {
        if defaults.features().makes_labels {
            declared.label = declared.label.or_else(|| labels::label(&declared.id).map(Cow::from));
            declared.short_label =
                declared.short_label.or_else(|| labels::short_label(&declared.id).map(Cow::from));
        }
        let api_id = declared.id.strip_prefix(Connection::Codex.model_prefix());
        Self(Arc::new(Inner {
            release: defaults.release,
            limits: defaults.fill_in(declared.limits),
            context: defaults.context(declared.limits),
            pricing: prices.get(&declared.id).cloned(),
            api_pricing: api_id.and_then(|id| prices.get(id)).cloned().map(Box::new),
            version: OnceLock::new(),
            declared,
        }))
    }

    /// Its name in OpenGeni.
    #[inline]
    pub fn id(&self) -> &Id {
        &self.0.declared.id
    }

    /// Its other names.
    #[inline]
    pub fn aliases(&self) -> &[Id] {
        &self.0.declared.aliases
    }

    /// Its id, then its aliases.
    #[inline]
    pub fn names(&self) -> impl Iterator<Item = &Id> {
        [self.id()].into_iter().chain(self.aliases())
    }

    /// The name that people see.
    pub fn label(&self) -> &str {
        self.0.declared.label.as_deref().unwrap_or(self.id())
    }

    /// A shorter name for a narrow space, if it has one.
    pub fn short_label(&self) -> Option<&str> {
        self.0.declared.short_label.as_deref()
    }

    /// The name to send to its provider.
    #[inline]
    pub fn upstream_id(&self) -> &Id {
        &self.0.declared.upstream_id
    }

    /// Who serves it.
    #[inline]
    pub fn provider(&self) -> &Provider {
        &self.0.declared.provider
    }

    /// The release whose catalog it is in.
    #[inline]
    pub fn release(&self) -> Release {
        self.0.release
    }

    /// What it can do.
    #[inline]
    pub fn capabilities(&self) -> &Capabilities {
        &self.0.declared.capabilities
    }

    /// Whether a turn may run at `latency`. Under release 0.6.9 every turn runs at the standard speed.
    #[inline]
    pub fn runs_at(&self, latency: Latency) -> bool {
        if self.release().has_latency_modes() {
            self.capabilities().runnable_mode(latency).is_some()
        } else {
            latency == Latency::Standard
        }
    }

    /// The speeds that it [runs at](Self::runs_at).
    pub fn latency_modes(&self) -> impl Iterator<Item = Latency> {
        Latency::ALL.iter().copied().filter(|latency| self.runs_at(*latency))
    }

    /// How a gateway is to route its calls, if it is a gateway's model.
    pub fn gateway_route(&self) -> Option<&'static GatewayRoute> {
        self.0.declared.route
    }

    /// The limits that it declares itself, without the deployment's.
    pub(crate) fn declared_limits(&self) -> DeclaredLimits {
        self.0.declared.limits
    }

    /// The limits in its digest. A turn runs with [`context`](Self::context).
    pub fn execution_limits(&self) -> ExecutionLimits {
        self.0.limits
    }

    /// The limits that its turns run with.
    pub fn context(&self) -> ContextLimits {
        self.0.context
    }

    /// The price in its digest, if it has one. [`tariff`](Self::tariff) says whether that is charged.
    #[inline]
    pub fn pricing(&self) -> Option<&Schedule> {
        self.0.pricing.as_ref()
    }

    /// The price from which the worker estimates what the provider bills: its own, or else, for a
    /// Codex subscription's model, that of the same model at OpenAI's API.
    pub fn provider_pricing(&self) -> Option<&Schedule> {
        self.pricing().or(self.0.api_pricing.as_deref())
    }

    /// The digest of its definition.
    #[inline]
    pub fn definition_version(&self) -> DefinitionVersion {
        let Inner { declared, limits, pricing, version, .. } = &*self.0;
        *version.get_or_init(|| digest::version(declared, *limits, pricing.as_ref()))
    }
}
