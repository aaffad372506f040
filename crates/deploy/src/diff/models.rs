//! The models whose turns one workload accepts and another fails.

use opengeni_config::catalog::{Catalog, DigestInput, Model};
use opengeni_config::contracts::Id;
use opengeni_config::policy::{Breakage, breakages};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON;
use opengeni_config::settings::{Settings, Variable};
use opengeni_config::{Env, Release, Report, Secret};
use serde::Serialize;

use super::comparison::{Comparison, Setting};
use super::figures::{self, Figure};
use crate::environment::Lookup;
use crate::pairing::Pair;
use crate::workload::Workload;

/// A model whose accepted turns would fail.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Breaking {
    /// Its id, or a mask if that is text from a Secret.
    pub model: String,
    #[serde(skip)]
    pub(super) id: Secret<Id>,
    /// The hashed fields that move, `aliases` or `removed`.
    pub fields: Vec<&'static str>,
    /// The aliases that no longer stand for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost_aliases: Vec<String>,
    /// The rates and limits that move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
}

/// The models of two workloads, as far as they can be seen.
pub(super) struct Models<'a> {
    pub(super) pair: Pair<'a>,
    /// The settings that digests depend on.
    pub(super) settings: Vec<Setting<'a>>,
    pub(super) old: Catalog,
    pub(super) new: Catalog,
}

impl<'a> Models<'a> {
    pub(super) fn new(comparison: Comparison<'a>) -> Self {
        let pair = comparison.pair;
        let inputs = DigestInput::ALL.iter().filter_map(|input| Variable::named(input.variable));
        let mut settings: Vec<_> = inputs.map(|variable| comparison.setting(variable)).collect();
        let is_all_shown = !settings.iter().any(Setting::is_unknown);
        for Setting { variable, from, to, .. } in &mut settings {
            keep_what_is_hashed(from, variable, pair.from);
            keep_what_is_hashed(to, variable, pair.to);
        }

        let [old, new] = if is_all_shown {
            pair.both().map(|workload| workload.config().catalog().clone())
        } else {
            // A setting that is unknown on either side has its default on both, so that it hides no
            // other change and makes none up.
            let known = || settings.iter().filter(|it| !it.is_unknown());
            let old = known().filter_map(|it| Some((it.variable.name, it.from.text?)));
            let new = known().filter_map(|it| Some((it.variable.name, it.to.text?)));
            [catalog(&old.collect()), catalog(&new.collect())]
        };
        Self { pair, settings, old, new }
    }

    pub(super) fn setting(&self, name: &str) -> Option<&Setting<'a>> {
        self.settings.iter().find(|setting| setting.variable.name == name)
    }

    /// The ids that only the second workload has.
    pub(super) fn added(&self) -> impl Iterator<Item = String> {
        let is_new = |model: &&Model| {
            self.old.for_turns().get(model.id()).map(Model::id) != Some(model.id())
        };
        let added = self.new.for_turns().models().iter().filter(is_new);
        let added = added.filter(|model| !self.is_guess(model));
        added.map(|model| self.pair.to.show_name(model, model.id()).to_owned())
    }

    pub(super) fn breaking(&self) -> Vec<Breaking> {
        let broken = breakages(&self.old, &self.new).filter(|(model, _)| !self.is_guess(model));
        broken.map(|(model, why)| self.describe(model, why)).collect()
    }

    /// While the registry is unknown, a default model that is likely to be in it passes for OpenAI's.
    fn is_guess(&self, model: &Model) -> bool {
        model.provider().is_built_in()
            && model.id().contains('/')
            && self.setting(OPENGENI_MODEL_PROVIDERS_JSON).is_some_and(Setting::is_unknown)
    }

    fn describe(&self, model: &Model, why: Breakage) -> Breaking {
        let mut breaking = Breaking {
            model: self.pair.from.show_name(model, model.id()).to_owned(),
            id: Secret::new(model.id().clone()),
            fields: vec!["removed"],
            lost_aliases: Vec::new(),
            figures: Vec::new(),
        };
        if let Breakage::Changed { fields, lost_aliases } = why
            && let Some(new) = self.new.for_turns().get(model.id())
        {
            breaking.fields = fields.iter().map(|field| field.as_str()).collect();
            if !lost_aliases.is_empty() {
                breaking.fields.push("aliases");
            }
            breaking.lost_aliases = lost_aliases.iter().map(Id::to_string).collect();
            breaking.figures = figures::of_prices(model.pricing(), new.pricing());
            breaking.figures.extend(figures::of_limits(model, new));
        }
        breaking
    }
}

/// Cuts a setting down to as much of it as a digest depends on.
fn keep_what_is_hashed(lookup: &mut Lookup<'_>, variable: &Variable, workload: &Workload) {
    let release = workload.config().release();
    let only_if_set = DigestInput::named(variable.name).is_some_and(|it| it.only_if_set);
    let certainly = |text| Lookup { text, ..Lookup::default() };
    if variable.name == Release::VARIABLE && lookup.unseen.is_none() {
        // OpenGeni does not read this variable, so no Secret changes the release behind our back.
        *lookup = certainly(Some(release.as_str()));
    } else if !variable.is_in(release) {
        *lookup = certainly(None);
    } else if only_if_set && lookup.is_set() {
        *lookup = certainly(Some("set"));
    }
}

/// Only the models matter here: the deployment's own findings are already known.
fn catalog(env: &Env) -> Catalog {
    let report = &mut Report::default();
    Catalog::read(&Settings::read(env, report), env, report)
}
