//! Collects the reasons for which a change that breaks nothing visible may still not be safe.

use opengeni_config::Diagnostic;
use opengeni_config::input::{Code, Map, Set};
use opengeni_config::settings::names::*;

use super::codes::UNSEEN_CHANGE;
use super::comparison::Setting;
use crate::findings::Finding;

/// How many variables a message names beside the first. JSON output has them all.
const MAX_OTHERS: usize = 3;

/// Those that are the worst to lose.
const NAMED_FIRST: [&str; 3] =
    [OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY, OPENGENI_DATABASE_URL, OPENGENI_MODEL_PROVIDERS_JSON];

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

    /// `cause` completes a sentence that starts with the variable of `setting`.
    fn add(&mut self, code: &'static Code, setting: &Setting<'_>, cause: String) {
        self.by_cause.entry((code, cause)).or_default().insert(setting.variable.name);
    }

    /// Something unseen may decide `setting`, and not in the same way for its two workloads.
    pub(super) fn of_sources(&mut self, setting: &Setting<'_>) {
        let sources = sources([setting]);
        let cause = format!(
            "may come from {sources}, and not in the same way for all old and new workloads"
        );
        self.add(&UNSEEN_CHANGE, setting, cause);
    }

    /// The text of `setting` changes, and what that breaks depends on the `others`.
    pub(super) fn of_context(
        &mut self,
        code: &'static Code,
        setting: &Setting<'_>,
        others: &[Setting<'_>],
    ) {
        let cause = format!("changes, and what that breaks depends on {}", sources(others));
        self.add(code, setting, cause);
    }

    pub(super) fn into_findings(mut self) -> Vec<Finding> {
        for ((code, mut predicate), variables) in self.by_cause {
            let mut variables = Vec::from_iter(variables);
            variables.sort_by_key(|name| !NAMED_FIRST.contains(name));
            let others = &variables[1..];
            if others.len() > MAX_OTHERS {
                let (named, rest) = (others[..MAX_OTHERS].join(", "), others.len() - MAX_OTHERS);
                predicate = format!("{predicate}; likewise {named} and {rest} more");
            } else if !others.is_empty() {
                predicate = format!("{predicate}; likewise {}", others.join(", "));
            }
            self.found.insert(Diagnostic::new(code, variables, predicate));
        }
        self.found.into_iter().map(Finding::from).collect()
    }
}

fn sources<'a>(settings: impl IntoIterator<Item = &'a Setting<'a>>) -> String {
    let sources = settings.into_iter().flat_map(|it| it.from.sources().chain(it.to.sources()));
    let names: Set<_> = sources.map(|it| it.source.as_str()).collect();
    Vec::from_iter(names).join(" or ")
}
