//! What a call to a model costs.

use opengeni_contracts::{Latency, Metering};
use opengeni_pricing::{Cost, CostError, GatewayBill, Reply, Schedule, Usage};

use crate::{Catalog, Model, ProviderKind};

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
}

impl Catalog {
    /// Prices `usage` as [`PriceList::cost`] does, and then at the model's multiplier for `latency`.
    pub fn cost(&self, model: &str, usage: &Usage, latency: Latency) -> Result<Cost, CostError> {
        let cost = self.prices().cost(model, usage)?;
        match self.for_turns().get(model) {
            Some(model) => model.at_latency(cost, latency),
            None => Ok(cost),
        }
    }
}
