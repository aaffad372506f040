//! Lines of env files that may give a service other models, or another key, than were compared.

use opengeni_config::Diagnostic;
use opengeni_config::codes::SWALLOWED_ASSIGNMENT;
use opengeni_config::input::Set;
use opengeni_config::settings::Variable;

use super::codes::UNCLEAR_LINE;
use super::value::{digest_input, vital_settings};
use crate::codes::{ENV_AMBIGUOUS, ENV_UNSET_REFERENCE};
use crate::deployment::Deployment;
use crate::workload::Workload;

/// A doubt for each such line that only one side has.
pub(super) fn that_differ(old: &Deployment, new: &Deployment) -> Vec<Diagnostic> {
    let [before, after] = [old, new].map(of);
    let mut doubts = Vec::new();
    for (side, lines, others) in [("old", &before, &after), ("new", &after, &before)] {
        doubts.extend(lines.difference(others).map(|(warning, _)| {
            Diagnostic::new(&UNCLEAR_LINE, [], format!("on the {side} side, {}", warning.message()))
        }));
    }
    doubts
}

/// Their warnings, each with the value as it is written.
fn of(side: &Deployment) -> Set<(&Diagnostic, Option<&str>)> {
    let codes = [&ENV_AMBIGUOUS, &ENV_UNSET_REFERENCE, &SWALLOWED_ASSIGNMENT];
    let workload = side.first();
    let has_something_to_lose =
        vital_settings().filter_map(Variable::named).any(|it| it.find(workload.env()).is_some());
    let warnings = side.findings().diagnostics();
    warnings
        .filter(|warning| codes.contains(&warning.code()))
        .filter_map(|warning| {
            let Some(name) = warning.variables().first() else {
                return has_something_to_lose.then_some((warning, None));
            };
            let mut lines = side.env_files.iter().flat_map(|file| &file.warnings);
            let line = lines.find(|it| it.name == *name);
            let text = line.map(|it| &*it.written).or(workload.env().get(name))?;
            let matters = digest_input(name).is_some()
                || vital_settings().any(|vital| vital == name || text.contains(vital))
                || (has_something_to_lose
                    && (line.is_some_and(|it| it.may_reach_later_lines)
                        || reaches_others(name, workload)));
            matters.then_some((warning, Some(text)))
        })
        .collect()
}

fn reaches_others(name: &str, workload: &Workload) -> bool {
    workload.environment.referenced.contains(name)
        || workload.config().catalog().reads_key_from(name)
}
