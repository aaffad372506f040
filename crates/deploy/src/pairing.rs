//! Whether the workers can run what the APIs accept.

use opengeni_config::catalog::DigestInput;
use opengeni_config::input::Map;
use opengeni_config::input::text::quote;
use opengeni_config::settings::names::OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY;
use opengeni_config::{Diagnostic, policy};

use crate::codes::WORKLOADS_DISAGREE;
use crate::environment::Role;
use crate::error::InputError;
use crate::findings::Findings;
use crate::workload::Workload;

/// Holds each workload against the API whose turns it runs, and returns whether any would fail one.
/// The APIs come first.
pub(crate) fn check(workloads: &[Workload], findings: &mut Findings) -> Result<bool, InputError> {
    let workloads = &workloads[..workloads.partition_point(|it| it.role() != Role::Auxiliary)];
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
            findings.add_at(
                Diagnostic::new(&WORKLOADS_DISAGREE, [], predicate),
                pod.place.clone(),
                Some(&pod.name),
            );
        }
    }
    Ok(broken_models.values().any(Option::is_some))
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
