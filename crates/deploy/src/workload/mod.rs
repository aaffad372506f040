//! One process of a deployment, and what loading it found.

mod loaded;
mod ports;
mod review;

use std::fmt;
use std::sync::Arc;

use opengeni_config::input::Set;
use opengeni_config::{Config, Diagnostic, Env};

pub(crate) use self::loaded::Loaded;
use crate::environment::{Environment, Role, Value};
use crate::release::ReleaseChoice;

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
    ) -> Self {
        Self { environment, loaded, release_choice, rejected: Set::default() }
    }

    /// Its name in the manifest, with the namespace before it if two workloads share the name.
    pub fn name(&self) -> Option<&str> {
        self.environment.workload()
    }

    /// Its namespace, if the manifest gives one.
    pub fn namespace(&self) -> Option<&str> {
        self.environment.pod.as_ref()?.namespace.as_deref()
    }

    /// What it does with turns. Env files alone count as the API.
    pub fn role(&self) -> Role {
        self.environment.role()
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
        Some(&self.environment.value(name)?.as_unseen()?.source)
    }

    /// A source that is not to be seen, and that sets `name` or may have the last word on it.
    pub fn may_set(&self, name: &str) -> Option<&str> {
        let open = self.environment.open_sources_for(name).last();
        open.map(|source| source.name.as_str()).or(self.supplier(name))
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
        self.rejected.contains(name)
            || matches!(self.environment.value(name), Some(Value::Unreadable))
    }

    /// What the libraries found, before anything unseen is allowed for.
    pub(crate) fn diagnostics(&self) -> &[Diagnostic] {
        &self.loaded.diagnostics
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
