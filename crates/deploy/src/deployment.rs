//! Loads each environment that the inputs describe.

use opengeni_config::input::text::quote;
use opengeni_config::{Diagnostic, Env, policy};

use crate::codes::WORKLOADS_DISAGREE;
use crate::environment::Environment;
use crate::error::InputError;
use crate::findings::Findings;
use crate::inputs::Inputs;
use crate::workload::Workload;

/// The workloads of a deployment, and all that was found in loading them.
#[derive(Debug)]
pub struct Deployment {
    /// Never empty.
    workloads: Vec<Workload>,
    findings: Findings,
}

impl Deployment {
    /// Loads what the files describe.
    pub fn load(inputs: &Inputs) -> Result<Self, InputError> {
        let mut findings = Findings::allowing(&inputs.allowed);
        let environments = inputs.environments(&mut findings)?;
        Ok(Self::of(environments, findings))
    }

    /// Loads a process's own environment, in place of the files of `inputs`.
    pub fn from_env(env: Env, inputs: &Inputs) -> Result<Self, InputError> {
        if inputs.workload.is_some() {
            return Err(InputError::NoManifest);
        }
        Ok(Self::of(vec![Environment::of(env)], Findings::allowing(&inputs.allowed)))
    }

    fn of(environments: Vec<Environment>, mut findings: Findings) -> Self {
        let workloads: Vec<_> =
            environments.into_iter().map(|it| Workload::load(it, &mut findings)).collect();
        if let ([api, others @ ..], false) = (&workloads[..], findings.has_errors()) {
            for other in others.iter().filter(|it| it.namespace() == api.namespace()) {
                if let Some(warning) = disagreement(api, other) {
                    other.environment.flag(warning, &mut findings);
                }
            }
        }
        Self { workloads, findings }
    }

    /// The API, where there is a choice.
    pub fn first(&self) -> &Workload {
        &self.workloads[0]
    }

    /// Every workload, starting with the [first](Self::first).
    pub fn workloads(&self) -> &[Workload] {
        &self.workloads
    }

    /// All that is wrong or worth a note.
    pub fn findings(&self) -> &Findings {
        &self.findings
    }
}

fn disagreement(api: &Workload, worker: &Workload) -> Option<Diagnostic> {
    let (model, _) = policy::breakages(api.config().catalog(), worker.config().catalog()).next()?;
    let (api, model) = (api.name()?, quote(model.id()));
    let predicate = format!("a turn that {api} accepts for {model} would fail here");
    Some(Diagnostic::new(&WORKLOADS_DISAGREE, [], predicate))
}
