//! From the name in a row to the price that applies.

use opengeni_config::catalog::{Catalog, Latency, Model, Tariff};
use opengeni_config::input::text::quote;
use opengeni_config::input::{Map, Set};
use opengeni_config::pricing::{Cost, CostError, Schedule, Usage};
use opengeni_config::{Diagnostic, Secret};

use crate::codes::{AMBIGUOUS_MODEL, UNKNOWN_MODEL};
use crate::finding::fault;
use crate::record::Source;

/// A model whose calls can be priced.
#[derive(Clone, Copy, Debug)]
pub enum Billed<'a> {
    /// One that the deployment offers.
    Offered(&'a Model),
    /// One that it does not offer, but has a price for.
    Listed {
        /// Its id.
        id: &'a str,
        /// Its price.
        schedule: &'a Schedule,
    },
}

impl<'a> Billed<'a> {
    /// The model with this id or alias.
    pub fn named(catalog: &'a Catalog, name: &'a str) -> Option<Self> {
        let listed = || Some(Self::Listed { id: name, schedule: catalog.prices().get(name)? });
        catalog.for_turns().get(name).map(Self::Offered).or_else(listed)
    }

    /// Its id.
    pub fn id(self) -> &'a str {
        match self {
            Self::Offered(model) => model.id(),
            Self::Listed { id, .. } => id,
        }
    }

    /// Whether it is paid for elsewhere, has a price, or lacks one.
    pub fn tariff(self) -> Tariff<'a> {
        match self {
            Self::Offered(model) => model.tariff(),
            Self::Listed { schedule, .. } => Tariff::Priced(schedule),
        }
    }

    /// Whether a turn may run on it at `latency`.
    pub fn runs_at(self, latency: Latency) -> bool {
        match self {
            Self::Offered(model) => model.runs_at(latency),
            Self::Listed { .. } => latency == Latency::Standard,
        }
    }

    /// What `usage` costs at its rates.
    pub fn estimate(self, usage: &Usage, latency: Latency) -> Result<Cost, CostError> {
        match self {
            Self::Offered(model) => model.estimate(usage, latency),
            Self::Listed { schedule, .. } => schedule.cost(usage),
        }
    }
}

/// Finds the model of a row.
#[derive(Debug)]
pub(crate) struct Models<'a> {
    catalog: &'a Catalog,
    default: Option<Billed<'a>>,
    /// The models that have each upstream id, by their own ids. A workspace's subscription or own
    /// gateway key is left out: it serves the same upstream ids, and would make a paid call free.
    by_upstream_id: Map<&'a str, Map<&'a str, &'a Model>>,
    masked_ids: Set<&'a str>,
}

impl<'a> Models<'a> {
    pub(crate) fn new(
        catalog: &'a Catalog,
        default: Option<Billed<'a>>,
        masked_ids: &[&'a str],
    ) -> Self {
        let mut by_upstream_id = Map::<_, Map<_, _>>::default();
        for model in catalog.models().iter().filter(|model| model.upstream_id() != model.id()) {
            let models = by_upstream_id.entry(model.upstream_id().as_str()).or_default();
            models.insert(model.id().as_str(), model);
        }
        Self { catalog, default, by_upstream_id, masked_ids: masked_ids.iter().copied().collect() }
    }

    /// `id`, or a mask if it may hold a secret.
    pub(crate) fn show<'n>(&self, id: &'n str) -> &'n str {
        if self.masked_ids.contains(id) { Secret::MASK } else { id }
    }

    pub(crate) fn find<'n>(
        &'n self,
        name: Option<&'n str>,
        source: Source,
    ) -> Result<Billed<'n>, Diagnostic> {
        let Some(name) = name else {
            return self.default.ok_or_else(|| {
                fault(&UNKNOWN_MODEL, "the row names no model")
                    .with_hint("name one on the command line: `cost MODEL --usage FILE`")
            });
        };
        match (Billed::named(self.catalog, name), self.by_upstream_id.get(name)) {
            (Some(model @ Billed::Offered(_)), _) | (Some(model), None) => Ok(model),
            // A provider's reply has the upstream id.
            (Some(model), Some(_)) if source.is_opengeni() => Ok(model),
            (_, Some(models)) => self.choose(name, models).map(Billed::Offered),
            (None, None) => {
                let fault = fault(
                    &UNKNOWN_MODEL,
                    format!("the model {} is not in the catalog", quote(name)),
                );
                match self.catalog.later_release_with(name) {
                    Some(release) => Err(fault.with_hint(release.advice())),
                    None => Err(fault),
                }
            }
        }
    }

    /// The only one of `models`, or else the default if it is among them.
    fn choose(
        &self,
        upstream_id: &str,
        models: &Map<&str, &'a Model>,
    ) -> Result<&'a Model, Diagnostic> {
        if models.len() == 1 {
            return Ok(models[0]);
        }
        if let Some(model) = self.default.and_then(|default| models.get(default.id())) {
            return Ok(model);
        }
        let ids: Vec<_> = models.keys().take(3).map(|id| quote(self.show(id))).collect();
        let more = if models.len() > ids.len() { " and more" } else { "" };
        let message = format!(
            "{} is the upstream id of {}{more}",
            quote(self.show(upstream_id)),
            ids.join(", ")
        );
        Err(fault(&AMBIGUOUS_MODEL, message))
    }
}
