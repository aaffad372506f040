//! What a call to a model costs.

use opengeni_contracts::{Latency, Metering};
use opengeni_pricing::{Cost, CostError, GatewayBill, Schedule, Usage};

use crate::{Model, ProviderKind, gateway};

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

    /// What OpenGeni would debit for `usage` at `latency`. It is zero for a model that is paid for
    /// elsewhere. To charge a turn, use `opengeni-policy`.
    ///
    /// ```
    /// use opengeni_catalog::{Catalog, Env, Latency, Tokens};
    ///
    /// let catalog = Catalog::load(&Env::default())?;
    /// let usage = Tokens { input: 12_000, cached: 0, output: 500 }.into();
    /// let cost = catalog.get("gpt-5.6-sol").unwrap().estimate(&usage, Latency::Standard)?;
    /// assert_eq!(cost.total().to_string(), "$0.09375");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn estimate(&self, usage: &Usage, latency: Latency) -> Result<Cost, CostError> {
        let bill = self.gateway_bill(usage);
        if let Some(bill) = bill {
            let approved = self.gateway_route().map(|route| route.only).unwrap_or_default();
            if !approved.contains(&bill.provider.as_str()) {
                return Err(CostError::UnapprovedRoute(bill.provider.clone()));
            }
        }
        let schedule = match self.tariff() {
            Tariff::External => return Ok(Cost::default()),
            Tariff::Unpriced => return Err(CostError::MissingPricing(self.id().to_string())),
            Tariff::Priced(schedule) => schedule,
        };
        if let Some(bill) = bill {
            let input = usage.requests().iter().map(|request| request.input).sum();
            return schedule.reported_cost(bill.cost, input);
        }
        schedule.cost(usage)?.at_multiplier(self.multiplier_bps(latency))
    }

    /// The bill in `usage` that takes the place of this model's rates. Only the managed gateway's does,
    /// and the worker knows that provider by its id.
    #[inline]
    pub fn gateway_bill<'a>(&self, usage: &'a Usage) -> Option<&'a GatewayBill> {
        let bill = usage.gateway_bill()?;
        let has_gateway = self.release().has(ProviderKind::ManagedGateway);
        (has_gateway && self.provider().id() == gateway::MANAGED_ID).then_some(bill)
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
}
