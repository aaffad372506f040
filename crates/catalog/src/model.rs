use std::borrow::Cow;
use std::sync::Arc;

use opengeni_contracts::{
    Capabilities, DefinitionVersion, Id, Keyword, Latency, Metering, Release,
};
use opengeni_pricing::{Cost, CostError, GatewayBill, PriceList, Reply, Schedule, Usage};

use crate::defaults::Defaults;
use crate::digest::{self, HashedCapabilities};
use crate::gateway::{self, GatewayRoute};
use crate::{ContextLimits, DeclaredLimits, ExecutionLimits, Provider, ProviderKind, labels};

/// A model before the deployment's limits and prices are applied to it.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub(crate) id: Id,
    pub(crate) upstream_id: Id,
    pub(crate) aliases: Vec<Id>,
    pub(crate) label: Option<Cow<'static, str>>,
    pub(crate) short_label: Option<Cow<'static, str>>,
    pub(crate) provider: Arc<Provider>,
    pub(crate) capabilities: Arc<HashedCapabilities>,
    pub(crate) limits: DeclaredLimits,
}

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
    version: DefinitionVersion,
}

/// How a model's calls are paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tariff<'a> {
    /// Outside OpenGeni, which charges nothing even if the model has a price.
    External,
    /// With credits, at this price.
    Priced(&'a Schedule),
    /// With credits, but it has no price. It is never taken to be free.
    Unpriced,
}

impl Model {
    pub(crate) fn all(
        declarations: impl IntoIterator<Item = Declaration>,
        defaults: &Defaults,
        prices: &PriceList,
    ) -> Vec<Self> {
        let mut buffer = Vec::with_capacity(2_048);
        let model = |mut declared: Declaration| {
            if defaults.features().makes_labels {
                declared.label =
                    declared.label.or_else(|| labels::label(&declared.id).map(Cow::from));
                declared.short_label = declared
                    .short_label
                    .or_else(|| labels::short_label(&declared.id).map(Cow::from));
            }
            let (limits, context) =
                (defaults.fill_in(declared.limits), defaults.context(declared.limits));
            let pricing = prices.get(&declared.id).cloned();
            let version = digest::version(&declared, limits, pricing.as_ref(), &mut buffer);
            Self(Arc::new(Inner {
                declared,
                release: defaults.release,
                limits,
                context,
                pricing,
                version,
            }))
        };
        declarations.into_iter().map(model).collect()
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
        &self.0.declared.capabilities.value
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
        gateway::route(&self.0.declared)
    }

    /// The limits that it declares itself, without the deployment's.
    pub fn declared_limits(&self) -> DeclaredLimits {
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

    /// Whether it is paid for elsewhere, has a price, or lacks one.
    #[inline]
    pub fn tariff(&self) -> Tariff<'_> {
        match self.provider().billing().metering {
            Metering::External => Tariff::External,
            Metering::OpenGeniCredits => self.pricing().map_or(Tariff::Unpriced, Tariff::Priced),
        }
    }

    /// What OpenGeni debits for one `reply`, where it debits at all. It is `None` if the reply has
    /// no usage, and zero for a model that is paid for elsewhere.
    #[inline]
    pub fn cost(&self, reply: &Reply, latency: Latency) -> Result<Option<Cost>, CostError> {
        let Some(usage) = reply.usage(self.release()) else { return Ok(None) };
        match (self.tariff(), self.gateway_bill(reply)?) {
            (Tariff::Priced(schedule), Some(bill)) => {
                schedule.reported_cost(bill.cost, reply.input_tokens()).map(Some)
            }
            _ => self.estimate(usage, latency).map(Some),
        }
    }

    /// What `usage` costs at this model's rates. Unlike a reply's, its counts are taken as they are.
    #[inline]
    pub fn estimate(&self, usage: &Usage, latency: Latency) -> Result<Cost, CostError> {
        match self.tariff() {
            Tariff::External => Ok(Cost::default()),
            Tariff::Unpriced => Err(CostError::MissingPricing(self.id().to_string())),
            Tariff::Priced(schedule) => self.at_latency(schedule.cost(usage)?, latency),
        }
    }

    /// The bill that takes the place of this model's rates. Only the managed gateway is believed,
    /// and only if it kept to the model's route.
    #[inline]
    pub fn gateway_bill<'a>(&self, reply: &'a Reply) -> Result<Option<&'a GatewayBill>, CostError> {
        let bill =
            reply.gateway_bill().filter(|_| self.provider().kind() == ProviderKind::ManagedGateway);
        let is_approved = |bill: &GatewayBill| {
            self.gateway_route().is_some_and(|route| route.only.contains(&bill.provider.as_str()))
        };
        match bill {
            Some(bill) if !is_approved(bill) => {
                Err(CostError::UnapprovedRoute(bill.provider.clone()))
            }
            bill => Ok(bill),
        }
    }

    /// What a charge at `latency` is multiplied by, in basis points. No multiplier applies to the
    /// standard speed.
    #[inline]
    pub fn multiplier_bps(&self, latency: Latency) -> Option<u64> {
        if latency == Latency::Standard || !self.release().has_latency_modes() {
            return None;
        }
        self.capabilities().runnable_mode(latency)?.billing_multiplier_bps
    }

    #[inline]
    pub(crate) fn at_latency(&self, cost: Cost, latency: Latency) -> Result<Cost, CostError> {
        match self.multiplier_bps(latency) {
            Some(multiplier_bps) => cost.at_multiplier(multiplier_bps),
            None => Ok(cost),
        }
    }

    /// The digest of its definition.
    #[inline]
    pub fn definition_version(&self) -> DefinitionVersion {
        self.0.version
    }
}
