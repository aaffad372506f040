//! Loads each environment that the inputs describe.

mod against;
mod inputs;
mod unseen;

use std::fmt;
use std::sync::Arc;

use opengeni_config::input::{Map, Set};
use opengeni_config::{Diagnostic, Env};

pub use self::inputs::{Input, Inputs};
use crate::codes::NOTHING_CHECKED;
use crate::env_file::EnvFile;
use crate::environment::{Environment, names};
use crate::error::InputError;
use crate::findings::Findings;
use crate::workload::{Loaded, Workload};
use crate::{pairing, release};

// Over the distinct environments after the first. Each holds a catalog of its own in memory.
const MAX_FURTHER_BYTES: usize = 16 << 20;
const MAX_FURTHER_MODELS: usize = 200_000;

/// The workloads of a deployment, and all that was found in loading them.
pub struct Deployment {
    /// Never empty.
    workloads: Vec<Workload>,
    pub(crate) env_files: Vec<EnvFile>,
    findings: Findings,
    disagrees_on_models: bool,
}

impl Deployment {
    /// Loads what the files describe. Workloads that have the same variables share one load.
    pub fn load(inputs: &Inputs) -> Result<Self, InputError> {
        Self::load_over(&Env::default(), inputs)
    }

    /// As [`load`](Self::load), for processes that also inherit variables. With no files, this
    /// loads `inherited` alone.
    pub fn load_over(inherited: &Env, inputs: &Inputs) -> Result<Self, InputError> {
        let mut findings = Findings::allowing(&inputs.allowed);
        let env_files = inputs.env_files(&mut findings)?;
        let mut environments = inputs.environments(&env_files, &mut findings)?;
        let mut choices = Vec::new();
        for environment in &mut environments {
            choices.push(release::choose(inputs.release, environment, inherited, &mut findings));
        }
        let loads = load_each_once(&environments, inherited)?;

        let (mut workloads, mut explained_lines) = (Vec::new(), Set::default());
        for ((environment, loaded), choice) in environments.into_iter().zip(loads).zip(choices) {
            let mut workload = Workload::new(environment, loaded, choice);
            workload.review(&mut findings, &mut explained_lines);
            workloads.push(workload);
        }
        for warning in env_files.iter().flat_map(|file| &file.warnings) {
            if warning.name.is_empty() || !explained_lines.contains(&warning.place) {
                findings.add_at(warning.diagnostic.clone(), warning.place.clone(), None);
            }
        }
        let disagrees_on_models =
            !findings.has_errors() && pairing::check(&workloads, &mut findings)?;
        Ok(Self { workloads, env_files, findings, disagrees_on_models })
    }

    /// Adds the error `nothing-checked` for each env file that has no variable of OpenGeni's. Such
    /// a file loads, but it is usually the wrong one, or the output of a step that failed.
    pub fn require_variables(&mut self) {
        // A faulty line says enough.
        if self.findings.has_errors() {
            return;
        }
        // A line with another name may hold a provider's key, or what a setting refers to.
        let mut used_lines = Set::default();
        for workload @ Workload { environment, .. } in &self.workloads {
            for (name, _) in environment.values() {
                if name.starts_with(names::PREFIX)
                    || environment.referenced.contains(name)
                    || workload.config().catalog().reads_key_from(name)
                {
                    used_lines.extend(environment.origin(name).map(|it| &it.place));
                }
            }
        }
        for file in &self.env_files {
            let mut lines = file.variables.iter();
            if !lines.any(|(name, it)| {
                name.starts_with(names::PREFIX) || used_lines.contains(&it.origin.place)
            }) {
                let error =
                    Diagnostic::new(&NOTHING_CHECKED, [], "this file sets no OpenGeni variable");
                self.findings.add_at(error, file.source.place(1), None);
            }
        }
    }

    /// The API, where there is a choice.
    pub fn first(&self) -> &Workload {
        &self.workloads[0]
    }

    /// Every workload, in the order of their [roles](crate::Role).
    pub fn workloads(&self) -> &[Workload] {
        &self.workloads
    }

    /// All that is wrong or worth a note.
    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// Whether it loads, and a worker would fail turns that its API accepts. No one workload's models
    /// and prices are then those of the deployment.
    pub fn disagrees_on_models(&self) -> bool {
        self.disagrees_on_models
    }
}

impl fmt::Debug for Deployment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deployment").field("workloads", &self.workloads).finish_non_exhaustive()
    }
}

fn load_each_once(all: &[Environment], inherited: &Env) -> Result<Vec<Arc<Loaded>>, InputError> {
    let (mut distinct, mut loads) = (Map::default(), Vec::new());
    let (mut further_bytes, mut further_models) = (0, 0);
    for environment in all {
        let id = distinct.len();
        let loaded = distinct.entry(environment.identity()).or_insert_with(|| {
            let loaded = Loaded::new(id, environment, inherited.clone());
            if id > 0 {
                further_bytes += environment.bytes();
                further_models += loaded.config.catalog().models().len();
            }
            Arc::new(loaded)
        });
        loads.push(Arc::clone(loaded));
        if further_bytes > MAX_FURTHER_BYTES || further_models > MAX_FURTHER_MODELS {
            return Err(InputError::TooManyEnvironments);
        }
    }
    Ok(loads)
}
