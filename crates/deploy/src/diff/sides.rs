//! What is wrong or unclear in one side as a whole.

use opengeni_config::catalog::DigestInput;
use opengeni_config::input::Set;
use opengeni_config::settings::Variable;
use opengeni_config::{Diagnostic, Severity};

use super::codes::{FAULTY_OLD_SIDE, NO_WORKER, UNCLEAR_LINE, UNSEEN_REQUIREMENT};
use super::comparison::vital_settings;
use super::successions::counterparts;
use crate::codes::NOTHING_CHECKED;
use crate::deployment::Deployment;
use crate::env_file::LineWarning;
use crate::environment::Role;
use crate::findings::Finding;
use crate::workload::Workload;

const MAX_LISTED: usize = 20;

pub(super) fn doubts(old: &Deployment, new: &Deployment) -> Vec<Finding> {
    let findings = [old, new].into_iter().flat_map(|side| side.findings().sorted());
    let empty_files = findings.filter(|it| it.diagnostic().code() == &NOTHING_CHECKED);
    let mut doubts: Vec<_> = empty_files.cloned().collect();
    let mut doubt = |code, predicate| doubts.push(Diagnostic::new(code, [], predicate).into());

    if let Some(error) = errors(old).next() {
        let error = error.diagnostic().message();
        doubt(&FAULTY_OLD_SIDE, format!("the old side does not load: {error}"));
    }
    let workers = old.workloads().iter().filter(|it| it.role() == Role::Worker);
    let successors = counterparts(old.workloads(), new.workloads());
    let kept =
        successors.iter().filter(|pair| pair.both().map(Workload::role) == [Role::Worker; 2]);
    if kept.count() < workers.count() {
        doubt(&NO_WORKER, "an installation has no worker left on the new side".to_owned());
    }
    if !new.findings().has_errors() {
        for error in requirements(new).difference(&requirements(old)).take(MAX_LISTED) {
            let error = error.message();
            doubt(&UNSEEN_REQUIREMENT, format!("unless an unseen source has the value, {error}"));
        }
    }
    let (before, after) = (unclear_lines(old), unclear_lines(new));
    for (side, lines) in [("old", before.difference(&after)), ("new", after.difference(&before))] {
        for line in lines.take(MAX_LISTED) {
            doubt(&UNCLEAR_LINE, format!("on the {side} side, {}", line.warning.message()));
        }
    }
    doubts
}

/// Why `side` does not load.
pub(super) fn errors(side: &Deployment) -> impl Iterator<Item = &Finding> {
    side.findings().sorted().into_iter().filter(|finding| {
        let error = finding.diagnostic();
        error.severity() == Severity::Error && error.code() != &NOTHING_CHECKED
    })
}

/// The errors that `side` has, unless a source whose keys are not listed supplies a value.
fn requirements(side: &Deployment) -> Set<&Diagnostic> {
    let mut requirements = Set::default();
    for workload in side.workloads() {
        let is_met =
            |it: &Diagnostic| it.variables().iter().any(|it| workload.supplier(it).is_some());
        let errors = workload.diagnostics().iter().filter(|it| it.severity() == Severity::Error);
        requirements.extend(errors.filter(|it| it.is_unmet() && !is_met(it)));
    }
    requirements
}

/// A faulty value or line leaves models out or puts a default in, which would pass for a change.
pub(super) fn has_sound_models(side: &Deployment) -> bool {
    let is_digest_input =
        |name: &str| Variable::named(name).is_some_and(|it| DigestInput::named(it.name).is_some());
    errors(side).map(Finding::diagnostic).all(|error| {
        error.is_unmet() || error.variables().first().is_some_and(|name| !is_digest_input(name))
    })
}

/// It is the same on both sides if it is written the same, wherever it stands.
#[derive(PartialEq, Eq, Hash)]
struct UnclearLine<'a> {
    warning: &'a Diagnostic,
    written: &'a str,
}

/// The lines of env files that may give a service another vital setting than was compared.
fn unclear_lines(side: &Deployment) -> Set<UnclearLine<'_>> {
    let workload = side.first();
    let vital: Vec<_> = vital_settings().flat_map(Variable::names).collect();
    let has_something_to_lose = vital.iter().any(|name| workload.env().non_blank(name).is_some());
    let matters = |LineWarning { name, written, may_reach_later_lines, .. }: &LineWarning| {
        let reaches_others = name.is_empty()
            || *may_reach_later_lines
            || workload.environment.referenced.contains(name.as_str())
            || workload.config().catalog().reads_key_from(name);
        (reaches_others && has_something_to_lose)
            || vital.iter().any(|vital| name == vital || written.contains(vital))
    };
    let lines = side.env_files.iter().flat_map(|file| &file.warnings).filter(|it| matters(it));
    lines.map(|it| UnclearLine { warning: &it.diagnostic, written: &it.written }).collect()
}
