//! The models whose turns one workload accepts and another fails.

use opengeni_config::catalog::{Catalog, Model};
use opengeni_config::contracts::Id;
use opengeni_config::input::{Map, Set};
use opengeni_config::policy::{Breakage, breakages};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON;
use serde::Serialize;

use super::comparison::{Comparison, StandIns};
use super::figures::{self, Figure};
use crate::workload::Workload;

const MAX_DISAGREEMENTS: usize = 10;

/// A model whose accepted turns would fail.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Breaking {
    /// Its id.
    pub model: String,
    /// The hashed fields that move, `aliases` or `removed`.
    pub fields: Vec<&'static str>,
    /// The aliases that no longer stand for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost_aliases: Vec<String>,
    /// The rates and limits that move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
}

/// Two new workloads, of which one would fail what the other accepts.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Disagreement {
    /// The workload that accepts the turns.
    pub accepted_by: String,
    /// The worker that fails them.
    pub fails_on: String,
    /// Their models. A figure's old value is that of the first workload.
    pub models: Vec<Breaking>,
}

/// What a change does to models, over all workloads.
#[derive(Default)]
pub(super) struct Models {
    pub(super) added: Set<String>,
    pub(super) breaking: Map<Id, Breaking>,
}

impl Models {
    /// Adds what one comparison shows, and returns the models that it breaks.
    pub(super) fn compare(&mut self, comparison: &Comparison<'_>) -> Set<Id> {
        if comparison.changed().next().is_none() {
            return Set::default();
        }
        let [old, new] = &comparison.catalogs(&StandIns::default());
        let is_new = |model: &&Model| {
            old.for_turns().get(model.id()).is_none_or(|known| known.id() != model.id())
                && !is_guess(model, comparison)
        };
        let added = new.for_turns().models().iter().filter(is_new);
        self.added
            .extend(added.map(|model| comparison.pair.to.show_name(model, model.id()).to_owned()));

        let mut ids = Set::default();
        for (id, breaking) in broken(comparison, old, new) {
            ids.insert(id.clone());
            self.breaking.entry(id.clone()).or_insert(breaking);
        }
        ids
    }
}

pub(super) fn disagreements(handovers: &[Comparison<'_>]) -> Vec<Disagreement> {
    let disagreement = |comparison: &Comparison<'_>| {
        comparison.changed().next()?;
        let [api, worker] = &comparison.catalogs(&StandIns::default());
        let models: Vec<_> = broken(comparison, api, worker).map(|(_, it)| it).collect();
        let [accepted_by, fails_on] =
            comparison.pair.both().map(|it| it.name().unwrap_or_default().to_owned());
        (!models.is_empty()).then_some(Disagreement { accepted_by, fails_on, models })
    };
    handovers.iter().filter_map(disagreement).take(MAX_DISAGREEMENTS).collect()
}

fn broken<'a>(
    comparison: &'a Comparison<'_>,
    old: &'a Catalog,
    new: &'a Catalog,
) -> impl Iterator<Item = (&'a Id, Breaking)> {
    breakages(old, new).filter(move |(model, _)| !is_guess(model, comparison)).map(
        move |(model, why)| {
            (model.id(), Breaking::new(model, why, comparison.pair.from, new.for_turns()))
        },
    )
}

/// While the registry is unknown, a default model that is likely to be in it passes for OpenAI's.
fn is_guess(model: &Model, comparison: &Comparison<'_>) -> bool {
    model.provider().is_built_in()
        && model.id().contains('/')
        && comparison.unknown().any(|variable| variable == OPENGENI_MODEL_PROVIDERS_JSON)
}

impl Breaking {
    fn new(model: &Model, why: Breakage, workload: &Workload, catalog: &Catalog) -> Self {
        let mut breaking = Self {
            model: workload.show_name(model, model.id()).to_owned(),
            fields: vec!["removed"],
            lost_aliases: Vec::new(),
            figures: Vec::new(),
        };
        if let (Breakage::Changed { fields, lost_aliases }, Some(new)) =
            (why, catalog.get(model.id()))
        {
            let aliases = (!lost_aliases.is_empty()).then_some("aliases");
            breaking.fields = fields.iter().map(|field| field.as_str()).chain(aliases).collect();
            breaking.lost_aliases = lost_aliases.iter().map(Id::to_string).collect();
            breaking.figures = figures::of_prices(model.pricing(), new.pricing());
            breaking.figures.extend(figures::of_limits(model, new));
        }
        breaking
    }
}
