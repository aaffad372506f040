//! Loads each environment that the inputs describe.

use std::sync::Arc;

use opengeni_config::catalog::DigestInput;
use opengeni_config::input::text::quote;
use opengeni_config::input::{Map, Set};
use opengeni_config::settings::names::OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY;
use opengeni_config::{Diagnostic, Env, policy};

use crate::codes::{UNKNOWN_VALUE, WORKLOADS_DISAGREE};
use crate::error::InputError;
use crate::findings::Findings;
use crate::inputs::Inputs;
use crate::loaded::Loaded;
use crate::origin::StoreName;
use crate::release;
use crate::workload::Workload;

// Over the distinct environments after the first. Each holds a catalog of its own in memory.
const MAX_FURTHER_BYTES: usize = 16 << 20;
const MAX_FURTHER_MODELS: usize = 200_000;

/// The workloads of a deployment, and all that was found in loading them.
#[derive(Debug)]
pub struct Deployment {
    /// Never empty.
    workloads: Vec<Workload>,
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
        let mut environments = Vec::new();
        let (mut fingerprints, mut further_bytes) = (Set::default(), 0);
        for mut environment in inputs.environments(&mut findings)? {
            let choice =
                release::choose(inputs.release, &mut environment, inherited, &mut findings);
            let (id, is_new) = fingerprints.insert_full(environment.fingerprint());
            further_bytes += if is_new && id > 0 { environment.bytes() } else { 0 };
            environments.push((id, environment, choice));
        }

        let (mut workloads, mut distinct, mut further_models) = (Vec::new(), Vec::new(), 0);
        for (id, environment, choice) in environments {
            if further_bytes > MAX_FURTHER_BYTES || further_models > MAX_FURTHER_MODELS {
                return Err(InputError::TooManyEnvironments);
            }
            if id == distinct.len() {
                let loaded = Loaded::new(id, &environment, inherited.clone());
                further_models += if id > 0 { loaded.config.catalog().models().len() } else { 0 };
                distinct.push(Arc::new(loaded));
            }
            workloads.push(Workload::new(
                environment,
                Arc::clone(&distinct[id]),
                choice,
                &mut findings,
            ));
        }
        let disagrees_on_models = !findings.has_errors() && compare(&workloads, &mut findings);
        let mut deployment = Self { workloads, findings, disagrees_on_models };
        if let Some([one, other]) = deployment.secrets_taken_for_one() {
            let predicate = format!("the env files stand in for both {one} and {other}");
            let note = Diagnostic::new(&UNKNOWN_VALUE, [], predicate).with_hint(
                "if the two differ, check each workload with --workload and its own file",
            );
            deployment.findings.add(note, Vec::new(), None);
        }
        Ok(deployment)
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

    /// Whether it loads, and a worker would fail turns that its API accepts. No one workload's models
    /// and prices are then those of the deployment.
    pub fn disagrees_on_models(&self) -> bool {
        self.disagrees_on_models
    }

    /// The first two Secrets that the same env files stand in for, if there are several.
    pub(crate) fn secrets_taken_for_one(&self) -> Option<[&StoreName; 2]> {
        let mut secrets =
            self.workloads.iter().filter_map(|it| it.environment.stand_in.secret.as_ref());
        let first = secrets.next()?;
        Some([first, secrets.find(|other| *other != first)?])
    }
}

/// Holds each workload against the API whose turns it runs, and returns whether any would fail one.
/// The APIs come first.
fn compare(workloads: &[Workload], findings: &mut Findings) -> bool {
    let mut first_in = Map::default();
    for workload in workloads {
        first_in.entry(workload.namespace()).or_insert(workload);
    }
    let mut broken_models = Map::default();
    for workload in workloads {
        // `helm template` leaves most namespaces out, so a missing one matches any.
        let own = first_in[&workload.namespace()];
        let near = if own.namespace().is_some() {
            first_in.get(&None).copied()
        } else {
            workloads.first()
        };
        let api = near.filter(|it| it.is_api() && !own.is_api()).unwrap_or(own);
        if let Some(name) = api.name().filter(|_| workload.has_other_key_than(api)) {
            let predicate =
                format!("is not the key of {name}, so what that stores cannot be read here");
            let diagnostic = Diagnostic::new(
                &WORKLOADS_DISAGREE,
                [OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY],
                predicate,
            );
            workload
                .environment
                .flag(diagnostic.with_hint("give every workload the same key"), findings);
        }
        let model = broken_models
            .entry((api.environment_id(), workload.environment_id()))
            .or_insert_with(|| broken_model(api, workload));
        if let (Some(model), Some(api), Some(pod)) = (model, api.name(), &workload.environment.pod)
        {
            let predicate = format!("a turn that {api} accepts for {model} would fail here");
            let places = vec![(pod.place.clone(), String::new())];
            findings.add(
                Diagnostic::new(&WORKLOADS_DISAGREE, [], predicate),
                places,
                Some(&pod.name),
            );
        }
    }
    broken_models.values().any(Option::is_some)
}

/// The first model whose turns `worker` would fail, as a message may name it.
fn broken_model(api: &Workload, worker: &Workload) -> Option<String> {
    if api.environment_id() == worker.environment_id() {
        return None;
    }
    let (model, _) = policy::breakages(api.config().catalog(), worker.config().catalog()).next()?;
    let is_masked = DigestInput::ALL.iter().any(|input| api.is_masked(input.variable));
    Some(if is_masked { "one of its models".to_owned() } else { quote(model.id()) })
}
