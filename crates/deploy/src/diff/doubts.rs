//! Collects the reasons for which a change that breaks nothing visible may still not be safe.

use opengeni_config::Diagnostic;
use opengeni_config::input::{Code, Map, Set};
use opengeni_config::settings::names::*;

use super::codes::UNSEEN_CHANGE;
use super::comparison::Setting;
use crate::environment::{Lookup, Unseen};
use crate::findings::Finding;
use crate::pairing::Pair;

/// How many variables a message names. JSON output has them all.
const MAX_NAMED: usize = 4;

#[derive(Default)]
pub(super) struct Doubts {
    found: Set<Diagnostic>,
    /// A renamed Secret puts every setting in doubt, and that is one finding.
    by_cause: Map<(&'static Code, String), Set<&'static str>>,
}

impl Doubts {
    pub(super) fn extend(&mut self, doubts: impl IntoIterator<Item = Diagnostic>) {
        self.found.extend(doubts);
    }

    /// Something unseen may decide `setting`, and not in the same way on both sides.
    pub(super) fn of_sources(&mut self, setting: &Setting<'_>) {
        let [before, after] = [&setting.from, &setting.to].map(|it| names(it.sources()));
        let cause = if before.is_empty() {
            format!("may come from {after} only after the change")
        } else if after.is_empty() {
            format!("may come from {before} only before the change")
        } else if before != after {
            format!("may come from {before} before the change, and from {after} after it")
        } else if setting.crosses_namespaces {
            format!("may come from {after} in another namespace")
        } else {
            format!("may come from {after}, and how that is made or read changes")
        };
        self.add(&UNSEEN_CHANGE, cause, setting);
    }

    /// Something unseen may give `setting` to an API in another way than to its worker.
    pub(super) fn of_agreement(&mut self, setting: &Setting<'_>, pair: Pair<'_>) {
        let ([api, worker], sources) = (pair.names(), all_names([setting]));
        let cause = format!("may differ between {api} and {worker}, because of {sources}");
        self.add(&UNSEEN_CHANGE, cause, setting);
    }

    /// The text of `setting` changes, and what that breaks depends on the `others`.
    pub(super) fn of_context<'a>(
        &mut self,
        code: &'static Code,
        setting: &Setting<'_>,
        others: impl IntoIterator<Item = &'a Setting<'a>>,
    ) {
        let cause = format!("changes, and what that breaks depends on {}", all_names(others));
        self.add(code, cause, setting);
    }

    fn add(&mut self, code: &'static Code, cause: String, setting: &Setting<'_>) {
        self.by_cause.entry((code, cause)).or_default().insert(setting.variable.name);
    }

    pub(super) fn into_findings(mut self) -> Vec<Finding> {
        for ((code, cause), variables) in self.by_cause {
            let mut variables: Vec<_> = variables.into_iter().collect();
            // A message has room for a few, so it starts with those that are the worst to lose.
            let worst = [
                OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY,
                OPENGENI_DATABASE_URL,
                OPENGENI_MODEL_PROVIDERS_JSON,
            ];
            variables
                .sort_by_key(|name| worst.iter().position(|it| it == name).unwrap_or(worst.len()));
            let predicate = match variables.len() {
                0 | 1 => cause,
                2..=MAX_NAMED => format!("{cause}; likewise {}", variables[1..].join(", ")),
                count => {
                    let (named, rest) = (variables[1..MAX_NAMED].join(", "), count - MAX_NAMED);
                    format!("{cause}; likewise {named} and {rest} more")
                }
            };
            self.found.insert(Diagnostic::new(code, variables, predicate));
        }
        self.found.into_iter().map(Finding::from).collect()
    }
}

fn all_names<'a>(settings: impl IntoIterator<Item = &'a Setting<'a>>) -> String {
    names(settings.into_iter().flat_map(|it| [&it.from, &it.to]).flat_map(Lookup::sources))
}

fn names<'a>(sources: impl Iterator<Item = &'a Unseen>) -> String {
    let names: Set<_> = sources.map(|it| it.source.as_str()).collect();
    Vec::from_iter(names).join(" or ")
}
