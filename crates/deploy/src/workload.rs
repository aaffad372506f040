//! One environment, and whatever could be loaded of it.

use std::fmt;

use opengeni_config::codes::SWALLOWED_ASSIGNMENT;
use opengeni_config::input::{Role, Set};
use opengeni_config::{Config, Diagnostic, Env, Report, Severity};

use crate::codes::UNKNOWN_VALUE;
use crate::environment::Environment;
use crate::findings::Findings;

/// A process of the deployment: a container of a manifest, or the one that env files describe.
pub struct Workload {
    pub(crate) environment: Environment,
    config: Config,
    /// Variables whose own value is in error. Their text may be a secret in the wrong place.
    pub(crate) rejected: Set<String>,
}

impl Workload {
    pub(crate) fn load(environment: Environment, findings: &mut Findings) -> Self {
        let mut report = Report::default();
        let config = Config::read(&environment.env, &mut report);
        let mut rejected = Set::default();
        for diagnostic in report.diagnostics() {
            let diagnostic =
                as_unknown(diagnostic, &environment).unwrap_or_else(|| diagnostic.clone());
            if diagnostic.severity() == Severity::Error
                || diagnostic.code() == &SWALLOWED_ASSIGNMENT
            {
                rejected.extend(diagnostic.variables_in(Role::Faulty).next().map(str::to_owned));
            }
            environment.flag(diagnostic, findings);
        }
        findings.omit(report.omitted());
        Self { environment, config, rejected }
    }

    /// Its name in the manifest, with the namespace before it if two workloads share the name.
    pub fn name(&self) -> Option<&str> {
        self.environment.workload.as_deref()
    }

    /// Its namespace, if the manifest gives one.
    pub fn namespace(&self) -> Option<&str> {
        self.environment.namespace.as_deref()
    }

    /// Its variables, with their secrets. One whose value is not to be seen is blank.
    pub fn env(&self) -> &Env {
        &self.environment.env
    }

    /// What could be loaded. A faulty setting has its default.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Who sets `name`, if it is set to a value that is not to be seen.
    pub fn supplier(&self, name: &str) -> Option<&str> {
        self.environment.supplier(name)
    }

    /// A source that is not to be seen, and that may set any setting.
    pub fn unseen_source(&self) -> Option<&str> {
        self.environment.unseen_source()
    }

    /// A source that is not to be seen, and that may give `name` its value.
    pub fn may_supply(&self, name: &str) -> Option<&str> {
        self.environment.may_supply(name)
    }

    /// Whether the text of `name` must not be shown because of where it came from.
    pub fn is_masked(&self, name: &str) -> bool {
        self.environment.embeds_secret(name)
    }
}

impl fmt::Debug for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workload").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// A finding is only a guess if it rests on a value that the manifest does not show.
fn as_unknown(diagnostic: &Diagnostic, environment: &Environment) -> Option<Diagnostic> {
    if let Some(note) = diagnostic.variables().iter().find_map(|it| environment.note_if_unknown(it))
    {
        return Some(note);
    }
    if !diagnostic.is_unmet() {
        return None;
    }
    let wanted = diagnostic.variables_in(Role::Wanted).next();
    let source = wanted.map_or(environment.unseen_source(), |name| environment.may_supply(name))?;
    let subject = if wanted.is_some() { "is" } else { "a provider's key is" };
    let predicate = format!("{subject} unknown: {source} may supply it");
    let note = Diagnostic::unmet(&UNKNOWN_VALUE, wanted, predicate);
    Some(note.with_hint(format!("if it does not, {}", diagnostic.message())))
}
