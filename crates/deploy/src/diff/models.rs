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
    pub(super) inputs: Vec<(DigestInput, Setting<'a>)>,
    pub(super) old: Catalog,
    pub(super) new: Catalog,
}

impl<'a> Models<'a> {
    pub(super) fn new(comparison: Comparison<'a>) -> Self {
        let pair = comparison.pair;
        let mut inputs = Vec::new();
        for &input in DigestInput::ALL {
            let Some(variable) = Variable::named(input.variable) else { continue };
            let mut setting = comparison.setting(variable);
            setting.from = as_hashed(setting.from, input, variable, pair.from);
            setting.to = as_hashed(setting.to, input, variable, pair.to);
            inputs.push((input, setting));
        }
        // A setting that is unknown on either side has its default on both, so that it hides no
        // other change and makes none up.
        let known = || inputs.iter().map(|(_, it)| it).filter(|it| !it.is_unknown());
        let old = catalog(pair.from, known().map(|it| (it.variable, it.from.text)));
        let new = catalog(pair.to, known().map(|it| (it.variable, it.to.text)));
        Self { pair, inputs, old, new }
    }

    pub(super) fn settings(&self) -> impl Iterator<Item = &Setting<'a>> {
        self.inputs.iter().map(|(_, setting)| setting)
    }

    pub(super) fn setting(&self, name: &str) -> Option<&Setting<'a>> {
        self.settings().find(|setting| setting.variable.name == name)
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

/// As much of a setting as a digest depends on.
fn as_hashed<'a>(
    lookup: Lookup<'a>,
    input: DigestInput,
    variable: &Variable,
    workload: &Workload,
) -> Lookup<'a> {
    let release = workload.config().release();
    let certainly = |text| Lookup { text, ..Lookup::default() };
    if variable.name == Release::VARIABLE && lookup.unseen.is_none() {
        // OpenGeni does not read this variable, so no Secret changes the release behind our back.
        certainly(Some(release.as_str()))
    } else if !variable.is_in(release) {
        certainly(None)
    } else if input.only_if_set && lookup.is_set() {
        certainly(Some("set"))
    } else {
        lookup
    }
}

/// The catalog that `texts` give. That is the workload's own, unless one of its values is unknown.
fn catalog<'a>(
    workload: &Workload,
    texts: impl Iterator<Item = (&'static Variable, Option<&'a str>)>,
) -> Catalog {
    let mut env: Env = texts.filter_map(|(variable, text)| Some((variable.name, text?))).collect();
    let is_set_alike = |variable: &Variable| {
        variable.find(&env).is_some() == variable.find(workload.env()).is_some()
    };
    let inputs = DigestInput::ALL.iter().filter(|input| input.variable != Release::VARIABLE);
    if inputs.filter_map(|input| Variable::named(input.variable)).all(is_set_alike) {
        return workload.config().catalog().clone();
    }
    env.set(Release::VARIABLE, workload.config().release().as_str());
    // Only the models matter here: the deployment's own findings are already known.
    let report = &mut Report::default();
    Catalog::read(&Settings::read(&env, report), &env, report)
}
