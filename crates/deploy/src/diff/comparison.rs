//! A setting as two workloads have it, and whether what is unseen of it is the same for both.

use opengeni_config::catalog::DigestInput;
use opengeni_config::input::Set;
use opengeni_config::settings::Variable;

use crate::deployment::Deployment;
use crate::environment::{Lookup, WrittenIn};
use crate::pairing::Pair;
use crate::source::{Place, Source};
use crate::workload::Workload;

/// The settings that accepted turns or stored data depend on.
pub(super) fn vital_settings() -> impl Iterator<Item = &'static Variable> {
    let inputs = DigestInput::ALL.iter().filter_map(|input| Variable::named(input.variable));
    inputs.chain(Variable::stranding())
}

/// Two workloads whose settings are compared.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'a> {
    pub(super) pair: Pair<'a>,
    /// The deployments that they belong to.
    sides: [&'a Deployment; 2],
}

/// One setting, on both sides.
pub(super) struct Setting<'a> {
    pub(super) variable: &'static Variable,
    pub(super) from: Lookup<'a>,
    pub(super) to: Lookup<'a>,
    /// In another namespace, a Secret of the same name is another Secret.
    pub(super) crosses_namespaces: bool,
}

impl<'a> Comparison<'a> {
    /// One for each of `pairs`, unless it only repeats another.
    pub(super) fn distinct(pairs: &[Pair<'a>], sides: [&'a Deployment; 2]) -> Vec<Self> {
        let mut seen = Set::default();
        let mut distinct = Vec::new();
        for &pair in pairs {
            let comparison = Self { pair, sides };
            let ids = pair.both().map(Workload::environment_id);
            if seen.insert((ids, comparison.crosses_namespaces())) {
                distinct.push(comparison);
            }
        }
        distinct
    }

    /// One env file cannot answer for two different sources. Where it would have to, the setting is
    /// as unseen as it is without the file.
    pub(super) fn setting(self, variable: &'static Variable) -> Setting<'a> {
        let (old, new) = (&self.pair.from.environment, &self.pair.to.environment);
        let without_files = Setting {
            variable,
            from: old.without_env_files().setting(variable),
            to: new.without_env_files().setting(variable),
            crosses_namespaces: self.crosses_namespaces(),
        };
        let needs_two_answers = !without_files.from.is_certain()
            && !without_files.to.is_certain()
            && !without_files.has_same_sources();
        if needs_two_answers && self.has_one_answer(variable) {
            return without_files;
        }
        Setting { from: old.setting(variable), to: new.setting(variable), ..without_files }
    }

    /// The unseen sources that both sides take a vital setting from in the same way.
    pub(super) fn shared_sources(self) -> Vec<String> {
        let mut sources = Vec::new();
        for setting in vital_settings().map(|it| self.setting(it)).filter(Setting::has_same_sources)
        {
            sources.extend(setting.to.sources().map(|it| it.source.clone()));
        }
        sources
    }

    /// Whether one line of an env file sets it for both, or the same files leave it out for both.
    fn has_one_answer(self, variable: &'static Variable) -> bool {
        let [before, after] = self.sides.map(|side| side.env_files.iter().map(|it| &it.source));
        match self.pair.both().map(|workload| line_of_env_file(variable, workload)) {
            [Some(one), Some(other)] => {
                let is_named = |file: &&Source| file.name == one.file;
                one == other && before.filter(is_named).eq(after.filter(is_named))
            }
            _ => before.eq(after),
        }
    }

    /// `helm template` leaves most namespaces out, so a missing one matches any.
    fn crosses_namespaces(self) -> bool {
        matches!(self.pair.both().map(Workload::namespace), [Some(from), Some(to)] if from != to)
    }
}

fn line_of_env_file<'a>(variable: &'static Variable, workload: &'a Workload) -> Option<&'a Place> {
    let origin = workload.environment.origin(Variable::name_in(variable.name, workload.env()))?;
    matches!(origin.written_in, WrittenIn::EnvFile(_)).then_some(&origin.place)
}

impl Setting<'_> {
    /// Whether nothing unseen has a say in it on either side.
    pub(super) fn is_certain(&self) -> bool {
        self.from.is_certain() && self.to.is_certain()
    }

    /// Whether a side sets it to a text that cannot be seen.
    pub(super) fn is_unknown(&self) -> bool {
        self.from.unseen.is_some() || self.to.unseen.is_some()
    }

    /// Whether all that is unseen of it is produced and read in the same way on both sides.
    pub(super) fn has_same_sources(&self) -> bool {
        self.is_certain()
            || (!self.crosses_namespaces && self.from.identities().eq(self.to.identities()))
    }

    pub(super) fn is_unchanged(&self) -> bool {
        self.from.text == self.to.text && self.has_same_sources()
    }
}
