//! The settings that say where accepted turns and stored data are, such as the database.

use opengeni_config::settings::names::*;
use opengeni_config::settings::{Settings, Variable};
use opengeni_config::{Diagnostic, Env, Report};
use serde::Serialize;

use super::codes::UNSEEN_CHANGE;
use super::comparison::{Comparison, Setting};
use super::doubts::Doubts;
use crate::environment::Lookup;
use crate::pairing;

/// A setting whose change leaves accepted turns or stored data behind.
#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Stranded {
    /// Its variable.
    pub variable: &'static str,
    /// What is left behind, in words that follow "so".
    pub reason: &'static str,
}

/// Returns the moves that can be seen, and doubts those that cannot be ruled out.
pub(super) fn check(comparison: Comparison<'_>, doubts: &mut Doubts) -> Vec<Stranded> {
    let [old, new] = comparison.pair.both().map(|it| it.config().settings());
    let moves = old.moves_to(new);
    let mut stranded = Vec::new();
    for variable in Variable::stranding() {
        let setting = comparison.setting(variable);
        let Setting { from, to, .. } = &setting;
        let is_first_value = variable.may_be_set_later() && from.is_surely_unset();
        let conditions = variable.strands_given().iter().filter_map(|name| Variable::named(name));
        let conditions: Vec<_> = conditions.map(|it| comparison.setting(it)).collect();
        let may_matter =
            old.relies_on(variable) || conditions.iter().any(|it| !it.from.is_certain());
        if is_first_value || !may_matter {
            continue;
        }

        let shows_both = setting.has_same_sources() || (from.text.is_some() && to.text.is_some());
        let seen = moves.iter().find(|it| it.variable.name == variable.name);
        if let Some(seen) = seen.filter(|_| shows_both && !setting.is_unknown()) {
            stranded.push(Stranded { variable: variable.name, reason: seen.reason });
        } else if !setting.has_same_sources() && !keeps_the_database(&setting) {
            doubts.of_sources(&setting);
        } else if setting.crosses_namespaces && names_a_local_host(&setting) {
            let cause = "has a short host name, which is another server in another namespace";
            let doubt = Diagnostic::new(&UNSEEN_CHANGE, [variable.name], cause);
            doubts.extend([
                doubt.with_hint("if the data is there too, name the variable with --accept")
            ]);
        } else if old.get(variable.name) != new.get(variable.name) {
            // Settings with the same consequence locate one thing together, as those of a store do.
            let related = Variable::stranding().filter(|it| it.strands() == variable.strands());
            let related = related.filter(|it| it.name != variable.name && old.relies_on(it));
            let context: Vec<_> =
                related.map(|it| comparison.setting(it)).chain(conditions).collect();
            if !context.iter().all(Setting::is_certain) {
                doubts.of_context(&UNSEEN_CHANGE, &setting, &context);
            }
        }
    }
    stranded
}

/// Whether a new worker cannot read what its API encrypts. A key that `replaced` shows to be new
/// must be seen to reach both.
pub(super) fn splits_key(
    replaced: &[Comparison<'_>],
    running: &[Comparison<'_>],
    doubts: &mut Doubts,
) -> bool {
    let Some(key) = Variable::named(OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY) else { return false };
    let is_new = |it: Setting<'_>| it.from.is_surely_unset() && !it.to.is_surely_unset();
    let mut is_split = running.iter().any(|it| it.pair.splits_encryption_key());
    if replaced.iter().any(|it| is_new(it.setting(key))) {
        for comparison in running {
            let setting = comparison.setting(key);
            if setting.from.is_set() && setting.to.is_surely_unset() {
                is_split = true;
            } else if !setting.has_same_sources() && !setting.from.is_surely_unset() {
                doubts.of_sources(&setting);
            }
        }
    }
    is_split
}

fn names_a_local_host(Setting { variable, to, .. }: &Setting<'_>) -> bool {
    let is_address = |text: &&str| text.contains("://") || variable.name == OPENGENI_TEMPORAL_HOST;
    to.text.filter(is_address).is_some_and(pairing::is_local)
}

/// Whether the URL differs at most in its login, as in `postgres://app:$(PASSWORD)@db/opengeni`.
fn keeps_the_database(Setting { variable, from, to, crosses_namespaces }: &Setting<'_>) -> bool {
    let load = |lookup: &Lookup<'_>| {
        let template = lookup.unseen.and_then(|it| it.template.as_deref());
        let url = template.or(lookup.text).filter(|_| lookup.overrides.is_empty());
        let env = Env::from_iter([(variable.name, url.filter(|it| it.contains("://"))?)]);
        Some(Settings::read(&env, &mut Report::default()))
    };
    variable.name == OPENGENI_DATABASE_URL
        && !crosses_namespaces
        && load(from).zip(load(to)).is_some_and(|(old, new)| old.moves_to(&new).is_empty())
}
