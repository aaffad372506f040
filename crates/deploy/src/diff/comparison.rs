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
    /// In another namespace, a Secret or a Service of the same name is another one.
    pub(super) crosses_namespaces: bool,
}

impl<'a> Comparison<'a> {
    /// One for each of `pairs`, unless it only repeats another.
    pub(super) fn distinct(pairs: &[Pair<'a>], sides: [&'a Deployment; 2]) -> Vec<Self> {
        let mut seen = Set::default();
        let key = |pair: Pair<'_>| (pair.both().map(Workload::environment_id), crosses(pair));
        let distinct = pairs.iter().filter(|&&pair| seen.insert(key(pair)));
        distinct.map(|&pair| Self { pair, sides }).collect()
    }

    /// One env file cannot answer for two different sources. Where it would have to, the setting is
    /// as unseen as it is without the file.
    pub(super) fn setting(self, variable: &'static Variable) -> Setting<'a> {
        let (old, new) = (&self.pair.from.environment, &self.pair.to.environment);
        let without_files = Setting {
            variable,
            from: old.without_env_files().setting(variable),
            to: new.without_env_files().setting(variable),
            crosses_namespaces: crosses(self.pair),
        };
        if !without_files.has_same_sources()
            && is_left_to_files(&without_files.from, self.pair.from)
            && is_left_to_files(&without_files.to, self.pair.to)
            && self.has_one_answer(variable)
        {
            return without_files;
        }
        Setting { from: old.setting(variable), to: new.setting(variable), ..without_files }
    }

    /// Whether one line of an env file sets it for both, or else both have the same files.
    fn has_one_answer(self, variable: &'static Variable) -> bool {
        let [before, after] = self.sides.map(|side| side.env_files.iter().map(|it| &it.source));
        match self
            .pair
            .both()
            .map(|it| line_of_env_file(Variable::name_in(variable.name, it.env()), it))
        {
            [Some(one), Some(other)] => {
                let is_named = |file: &&Source| file.name == one.file;
                one == other && before.filter(is_named).eq(after.filter(is_named))
            }
            _ => before.eq(after),
        }
    }
}

/// `helm template` leaves most namespaces out, so a missing one matches any.
fn crosses(pair: Pair<'_>) -> bool {
    matches!(pair.both().map(Workload::namespace), [Some(from), Some(to)] if from != to)
}

/// Whether the files stand for its value, or for a Secret that is known to lack it.
fn is_left_to_files(without_files: &Lookup<'_>, workload: &Workload) -> bool {
    let reads_files = || workload.env().names().any(|it| line_of_env_file(it, workload).is_some());
    !without_files.is_certain() || (!without_files.is_set() && reads_files())
}

fn line_of_env_file<'a>(name: &str, workload: &'a Workload) -> Option<&'a Place> {
    let origin = workload.environment.origin(name)?;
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
        let [before, after] = [&self.from, &self.to].map(|it| it.sources().map(|it| it.identity));
        self.is_certain() || (!self.crosses_namespaces && before.eq(after))
    }

    pub(super) fn is_unchanged(&self) -> bool {
        self.from.text == self.to.text && self.has_same_sources()
    }
}
