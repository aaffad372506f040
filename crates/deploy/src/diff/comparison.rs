//! The settings that digests depend on, as two workloads have them.

use opengeni_config::catalog::{Catalog, DigestInput};
use opengeni_config::input::{Map, Set};
use opengeni_config::settings::{Settings, Variable};
use opengeni_config::{Release, Report};

use super::pairs::Pair;
use super::value::Value;
use crate::workload::Workload;

pub(super) struct Comparison<'a> {
    pub(super) pair: Pair<'a>,
    pub(super) inputs: Vec<Input<'a>>,
}

/// One setting, on both sides.
pub(super) struct Input<'a> {
    pub(super) setting: DigestInput,
    pub(super) from: Value<'a>,
    pub(super) to: Value<'a>,
}

/// Texts to give some settings on both sides.
pub(super) type StandIns = Map<&'static str, String>;

impl Input<'_> {
    /// Whether a side sets it to a text that cannot be seen.
    pub(super) fn is_unknown(&self) -> bool {
        self.from.is_unknown || self.to.is_unknown
    }

    /// Whether something unseen may decide it, and would decide it alike for both sides.
    pub(super) fn is_unseen_alike(&self) -> bool {
        !self.from.unseen.is_empty() && self.from == self.to
    }
}

impl<'a> Comparison<'a> {
    /// Most workloads have the same model settings, and those are compared once.
    pub(super) fn distinct(pairs: &[Pair<'a>]) -> Vec<Self> {
        let mut distinct = Map::default();
        for &pair in pairs {
            let values: Vec<_> = DigestInput::ALL
                .iter()
                .map(|&setting| pair.both().map(|workload| Value::hashed(setting, workload)))
                .collect();
            distinct.entry((values, pair.crosses_namespaces())).or_insert(pair);
        }
        let comparison = |((values, _), pair): ((Vec<[Value<'a>; 2]>, _), _)| {
            let inputs = DigestInput::ALL.iter().zip(values);
            let inputs = inputs.map(|(&setting, [from, to])| Input { setting, from, to }).collect();
            Self { pair, inputs }
        };
        distinct.into_iter().map(comparison).collect()
    }

    /// The settings whose visible text differs.
    pub(super) fn changed(&self) -> impl Iterator<Item = &'static str> {
        self.variables(|input| input.from.text != input.to.text)
    }

    pub(super) fn unknown(&self) -> impl Iterator<Item = &'static str> {
        self.variables(Input::is_unknown)
    }

    fn variables(&self, keep: fn(&Input<'a>) -> bool) -> impl Iterator<Item = &'static str> {
        self.inputs.iter().filter(move |input| keep(input)).map(|input| input.setting.variable)
    }

    /// The unseen sources that both sides take a setting from in the same way.
    pub(super) fn shared_sources(&self) -> Set<String> {
        let alike = self.inputs.iter().filter(|input| input.is_unseen_alike());
        let alike = alike.filter(|_| !self.pair.crosses_namespaces());
        alike.flat_map(|input| input.from.sources()).collect()
    }

    /// Each side's catalog. A setting that is unknown on either side has its default on both, so
    /// that it hides no other change and makes none up.
    pub(super) fn catalogs(&self, stand_ins: &StandIns) -> [Catalog; 2] {
        [
            self.catalog(self.pair.from, |it| &it.from, stand_ins),
            self.catalog(self.pair.to, |it| &it.to, stand_ins),
        ]
    }

    fn catalog(
        &self,
        workload: &Workload,
        side: for<'b> fn(&'b Input<'a>) -> &'b Value<'a>,
        stand_ins: &StandIns,
    ) -> Catalog {
        let mut edits = Vec::new();
        for input in self.inputs.iter().filter(|it| it.setting.variable != Release::VARIABLE) {
            let Some(variable) = Variable::named(input.setting.variable) else { continue };
            let seen = side(input).text.filter(|_| !input.is_unknown());
            let wanted = stand_ins.get(variable.name).map(String::as_str).or(seen);
            let is_set = variable.find(workload.env()).is_some();
            if stand_ins.contains_key(variable.name) || wanted.is_some() != is_set {
                edits.extend(variable.names().map(|name| (name, wanted.unwrap_or_default())));
            }
        }
        if edits.is_empty() {
            return workload.config().catalog().clone();
        }
        let mut env = workload.env().clone();
        env.extend(edits);
        env.set(Release::VARIABLE, workload.config().release().as_str());
        // Only the models matter here: the deployment's own findings are already known.
        let report = &mut Report::default();
        Catalog::read(&Settings::read(&env, report), &env, report)
    }
}
