use opengeni_contracts::{Id, Release};
use opengeni_input::Map;
use opengeni_input::json::Node;

use crate::release::{Schedules, built_in_prices};
use crate::schedule::read;
use crate::{Cost, CostError, Rates, Schedule, Usage, codes};

/// Schedules by model id: a release's built-in prices, under a deployment's own.
///
/// These are the rates alone. What a turn is charged also depends on its speed, on who pays for its
/// model and on a gateway's bill, which only `opengeni-policy` knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PriceList {
    built_in: &'static Schedules,
    configured: Map<Id, Schedule>,
}

impl PriceList {
    /// The prices that come with `release`.
    pub fn built_in(release: Release) -> Self {
        Self { built_in: built_in_prices(release), configured: Map::default() }
    }

    /// The schedule of a model. An alias has none.
    pub fn get(&self, model: &str) -> Option<&Schedule> {
        self.configured.get(model).or_else(|| self.built_in.get(model))
    }

    /// Every priced model, whether or not a deployment offers it.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Schedule)> {
        let built_in =
            self.built_in.iter().filter(|(model, _)| !self.configured.contains_key(**model));
        let configured = self.configured.iter().map(|(model, schedule)| (model.as_str(), schedule));
        built_in.map(|(model, schedule)| (*model, schedule)).chain(configured)
    }

    /// Prices `usage` at the schedule of `model`, and at the standard speed. It refuses usage that
    /// came with a gateway's bill. To charge a turn, use `opengeni-policy`, which knows both.
    pub fn cost(&self, model: &str, usage: &Usage) -> Result<Cost, CostError> {
        if usage.gateway_bill().is_some() {
            return Err(CostError::HasGatewayBill);
        }
        self.get(model).ok_or_else(|| CostError::MissingPricing(model.to_owned()))?.cost(usage)
    }

    /// Replaces a model's whole schedule.
    pub fn set(&mut self, model: Id, schedule: Schedule) {
        self.configured.insert(model, schedule);
    }

    /// Reads the plain rates at `node` and lets them replace the schedule of `model`.
    pub fn read_override(&mut self, model: &str, node: Node<'_>) {
        let (Some(id), Ok(rates)) = (Id::new(model), read::rates(node)) else { return };
        if let Some(detail) = self.get(model).and_then(|before| dropped_detail(before, &rates)) {
            node.flag(&codes::OVERRIDE_DROPS_DETAIL, format!("drops the model's {detail}"));
        }
        self.set(id, Schedule::flat(rates));
    }
}

fn dropped_detail(before: &Schedule, after: &Rates) -> Option<String> {
    let rates = before.default_rates();
    let details = [
        (!before.tiers().is_empty(), "tiers"),
        (rates.cached_input.is_some() && after.cached_input.is_none(), "cached rate"),
        (rates.margin() > 0 && after.margin_bps.is_none(), "margin"),
    ];
    let dropped: Vec<_> = details.into_iter().filter_map(|(is, name)| is.then_some(name)).collect();
    (!dropped.is_empty()).then(|| dropped.join(" and "))
}
