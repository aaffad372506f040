//! From the name in a row to the price that applies.

use opengeni_config::catalog::{Catalog, Latency, Model, Release, Tariff};
use opengeni_config::input::Map;
use opengeni_config::pricing::{Cost, CostError, Reply, Schedule, Usage};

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
        /// The release in use.
        release: Release,
    },
}

impl<'a> Billed<'a> {
    /// The model with this id or alias.
    pub fn named(catalog: &'a Catalog, name: &'a str) -> Option<Self> {
        let release = catalog.release();
        let listed =
            || Some(Self::Listed { id: name, schedule: catalog.prices().get(name)?, release });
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

    /// What OpenGeni debits for `reply`. One without usage costs nothing.
    pub fn cost(self, reply: &Reply, latency: Latency) -> Result<Cost, CostError> {
        let cost = match self {
            Self::Offered(model) => model.cost(reply, latency),
            Self::Listed { schedule, release, .. } => {
                reply.usage(release).map(|usage| schedule.cost(usage)).transpose()
            }
        };
        cost.map(Option::unwrap_or_default)
    }
}

/// The models by the name that their providers know them by.
///
/// A workspace's subscription or own gateway key is left out. It serves the same upstream ids as the
/// deployment does, and a match would make a paid call free.
#[derive(Debug)]
pub(crate) struct UpstreamIds<'a>(Map<&'a str, Map<&'a str, &'a Model>>);

impl<'a> UpstreamIds<'a> {
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        let mut index = Map::<_, Map<_, _>>::default();
        for model in catalog.models().iter().filter(|model| model.upstream_id() != model.id()) {
            let sharers = index.entry(model.upstream_id().as_str()).or_default();
            sharers.insert(model.id().as_str(), model);
        }
        Self(index)
    }

    /// The models that have `upstream_id`, by their own ids.
    pub(crate) fn get(&self, upstream_id: &str) -> Option<&Map<&'a str, &'a Model>> {
        self.0.get(upstream_id)
    }
}
