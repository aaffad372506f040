//! One process of a deployment, and what loading it found.

use std::fmt;
use std::sync::Arc;

use opengeni_config::codes::{QUOTED_VALUE, SWALLOWED_ASSIGNMENT, UNKNOWN_VARIABLE};
use opengeni_config::input::codes::INVALID_JSON;
use opengeni_config::input::{Role, Set};
use opengeni_config::settings::EncryptionKey;
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON;
use opengeni_config::{Config, Diagnostic, Env, Severity};

use crate::codes::{ENV_AMBIGUOUS, UNKNOWN_VALUE};
use crate::env_file::EnvSyntax;
use crate::environment::Environment;
use crate::findings::Findings;
use crate::loaded::Loaded;
use crate::origin::{Unseen, Value, is_secret_name};
use crate::release::{ReleaseChoice, with_flag_in_hint};

/// A process of the deployment: a container of a manifest, or the one that env files describe.
pub struct Workload {
    pub(crate) environment: Environment,
    loaded: Arc<Loaded>,
    release_choice: ReleaseChoice,
    /// Variables whose own value is in error.
    rejected: Set<String>,
}

impl Workload {
    pub(crate) fn new(
        environment: Environment,
        loaded: Arc<Loaded>,
        release_choice: ReleaseChoice,
        findings: &mut Findings,
    ) -> Self {
        let mut rejected = Set::default();
        for diagnostic in loaded.diagnostics.iter().filter(|it| !is_echo(it, &environment)) {
            let diagnostic = as_unknown(diagnostic, &environment)
                .unwrap_or_else(|| with_flag_in_hint(with_fitting_hint(diagnostic, &environment)));
            let is_swallowed = diagnostic.code() == &SWALLOWED_ASSIGNMENT;
            if let Some(name) = diagnostic.variables_in(Role::Faulty).next()
                && (is_swallowed || diagnostic.severity() == Severity::Error)
            {
                rejected.insert(name.to_owned());
                // The lost line end is the one fault, whatever else its line looked like.
                if let Some(origin) =
                    environment.origin(name).filter(|_| loaded.swallowing.contains(name))
                {
                    findings.withdraw(&[&ENV_AMBIGUOUS, &SWALLOWED_ASSIGNMENT], &origin.place);
                }
            }
            environment.flag(diagnostic, findings);
        }
        findings.omit(loaded.omitted);
        Self { environment, loaded, release_choice, rejected }
    }

    /// Its name in the manifest, with the namespace before it if two workloads share the name.
    pub fn name(&self) -> Option<&str> {
        self.environment.workload()
    }

    /// Its namespace, if the manifest gives one.
    pub fn namespace(&self) -> Option<&str> {
        self.environment.pod.as_ref()?.namespace.as_deref()
    }

    /// Whether it accepts turns, as opposed to only running them. Env files describe both.
    pub fn is_api(&self) -> bool {
        self.environment.pod.as_ref().is_none_or(|pod| pod.is_api)
    }

    /// Its `app.kubernetes.io/version` label.
    pub fn chart_version(&self) -> Option<&str> {
        self.environment.pod.as_ref()?.chart_version.as_ref().map(|(version, _)| version.as_str())
    }

    /// What chose the release of its [configuration](Self::config).
    pub fn release_choice(&self) -> ReleaseChoice {
        self.release_choice
    }

    /// Its variables, with their secrets. One whose value is not to be seen is blank.
    pub fn env(&self) -> &Env {
        &self.loaded.env
    }

    /// What could be loaded. A faulty setting has its default.
    pub fn config(&self) -> &Config {
        &self.loaded.config
    }

    /// Who sets `name`, if it is set to a value that is not to be seen.
    pub fn supplier(&self, name: &str) -> Option<&str> {
        self.environment.unknown(name).map(|it| it.supplier.as_str())
    }

    /// A source that is not to be seen, and that may hold settings.
    pub fn unseen_source(&self) -> Option<&str> {
        self.environment.unseen_source()
    }

    /// A source that is not to be seen, and that may give `name` the value that it lacks.
    pub fn may_supply(&self, name: &str) -> Option<&str> {
        self.environment.may_supply(name)
    }

    /// Whether the text of `name` must not be shown: it is from a Kubernetes Secret, a reference
    /// copied a secret into it, or it swallowed another variable's assignment.
    pub fn is_masked(&self, name: &str) -> bool {
        self.environment.is_masked(name) || self.loaded.swallowing.contains(name)
    }

    /// Whether the value of `name` is in error. Its text may be a secret in the wrong place.
    pub(crate) fn is_rejected(&self, name: &str) -> bool {
        self.rejected.contains(name) || self.environment.value(name) == Some(&Value::Unreadable)
    }

    /// How the value of `name` is made, if it is not to be seen. It can hold a secret.
    pub(crate) fn recipe(&self, name: &str) -> Option<&str> {
        self.environment.unknown(name).map(|it| it.recipe.as_str())
    }

    /// The unseen sources that may have the last word on `name`, in order.
    pub(crate) fn unseen_for(&self, name: &str) -> impl Iterator<Item = &Unseen> {
        self.environment.unseen_for(name)
    }

    pub(crate) fn encryption_key(&self) -> Option<&[u8; 32]> {
        self.config().settings().access.encryption_key.as_ref().map(EncryptionKey::expose)
    }

    /// Whether both show an encryption key, and the two differ.
    pub(crate) fn has_other_key_than(&self, other: &Self) -> bool {
        self.encryption_key().zip(other.encryption_key()).is_some_and(|(own, other)| own != other)
    }

    /// Workloads of one deployment that have the same number have the same variables.
    pub(crate) fn environment_id(&self) -> usize {
        self.loaded.id
    }
}

impl fmt::Debug for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workload").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// Whether a finding only follows from what the settings could not know of the files.
fn is_echo(diagnostic: &Diagnostic, environment: &Environment) -> bool {
    let is_unreadable = |name: &str| environment.value(name) == Some(&Value::Unreadable);
    let is_in_use = |name: &str| {
        let registry = environment.value(OPENGENI_MODEL_PROVIDERS_JSON);
        let is_registry_hidden = registry.is_some_and(|it| it.text().is_none());
        // A suggestion means that it is nearly a setting, which a provider's key is not.
        let may_be_a_key = is_secret_name(name) && diagnostic.hint() == UNKNOWN_VARIABLE.hint;
        environment.referenced.contains(name) || (is_registry_hidden && may_be_a_key)
    };
    let mut variables = diagnostic.variables().iter().map(String::as_str);
    (diagnostic.is_unmet() && environment.has_unreadable_source)
        || variables.any(|it| {
            is_unreadable(it) || (diagnostic.code() == &UNKNOWN_VARIABLE && is_in_use(it))
        })
}

/// A finding is only a guess if it rests on a value that the manifest does not show.
fn as_unknown(diagnostic: &Diagnostic, environment: &Environment) -> Option<Diagnostic> {
    if let Some(note) = diagnostic.variables().iter().find_map(|it| environment.note_if_unknown(it))
    {
        return Some(note);
    }
    let is_link = |name: &&str| environment.origin(name).is_some_and(|it| it.is_service_link);
    let links = diagnostic.variables_in(Role::Faulty).filter(is_link);
    let mut wanted = diagnostic.variables_in(Role::Wanted).chain(links).peekable();
    let (name, subject, source) = if wanted.peek().is_none() && diagnostic.is_unmet() {
        (None, "a provider's key is", environment.unseen_source()?)
    } else {
        wanted.find_map(|name| Some((Some(name), "is", environment.may_supply(name)?)))?
    };
    let note = Diagnostic::unmet(
        &UNKNOWN_VALUE,
        name,
        format!("{subject} unknown: {source} may supply it"),
    );
    Some(note.with_hint(format!("if it does not, {}", diagnostic.message())))
}

/// Only a shell removes quotes, so advice to add them would corrupt any other value.
fn with_fitting_hint(diagnostic: &Diagnostic, environment: &Environment) -> Diagnostic {
    let hint = || {
        let name = diagnostic.variables_in(Role::Faulty).next()?;
        let syntax = environment.origin(name)?.syntax;
        let is_quoted = environment.value(name)?.text()?.starts_with(['"', '\'']);
        let is_refused =
            diagnostic.severity() == Severity::Error || diagnostic.code() == &QUOTED_VALUE;
        match syntax {
            Some(EnvSyntax::Shell) => None,
            Some(EnvSyntax::Literal) if is_quoted && is_refused => Some(
                "remove the quotes, which kubectl and docker keep; if a shell reads this file, pass `--env-syntax shell`",
            ),
            _ if diagnostic.hint() != INVALID_JSON.hint => None,
            None if is_quoted => Some("remove the quotes that are inside the YAML string"),
            _ => Some(
                "use double quotes in the JSON and no trailing commas, and put no quotes around it",
            ),
        }
    };
    hint().into_iter().fold(diagnostic.clone(), Diagnostic::with_hint)
}
