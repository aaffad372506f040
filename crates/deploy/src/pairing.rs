//! Pairs APIs with workers: every API's turns must verify on every worker that can get them.

use opengeni_config::catalog::DigestInput;
use opengeni_config::input::text::quote;
use opengeni_config::input::{Map, Set};
use opengeni_config::settings::Variable;
use opengeni_config::settings::names::*;
use opengeni_config::{Diagnostic, policy};

use crate::codes::WORKLOADS_DISAGREE;
use crate::environment::{Lookup, Pod, Role};
use crate::error::InputError;
use crate::findings::Findings;
use crate::workload::Workload;

/// How many APIs with different settings may share a worker. It keeps the number of pairs linear.
const MAX_APIS: usize = 20;

/// The settings that say which workers get an API's turns.
const QUEUE: [&str; 2] = [OPENGENI_TEMPORAL_NAMESPACE, OPENGENI_TEMPORAL_TASK_QUEUE];

/// The work that `from` has accepted must go on with `to`.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub(crate) from: &'a Workload,
    pub(crate) to: &'a Workload,
}

impl<'a> Pair<'a> {
    pub(crate) fn both(self) -> [&'a Workload; 2] {
        [self.from, self.to]
    }

    pub(crate) fn names(self) -> [&'a str; 2] {
        self.both().map(|it| it.name().unwrap_or_default())
    }

    pub(crate) fn crosses_releases(self) -> bool {
        self.from.config().release() != self.to.config().release()
    }

    /// Whether both show an encryption key, and the two differ.
    pub(crate) fn splits_encryption_key(self) -> bool {
        match self.both().map(|it| &it.config().settings().access.encryption_key) {
            [Some(one), Some(other)] => one.expose() != other.expose(),
            _ => false,
        }
    }

    /// Says so if the two run versions that are known to have different digests.
    pub(crate) fn version_conflict(self) -> Option<String> {
        let (api, worker) =
            (self.from.environment.pod.as_ref()?, self.to.environment.pod.as_ref()?);
        if api.range()? == worker.range()? {
            return None;
        }
        let (ours, theirs) = (quote(api.build()?), quote(worker.build()?));
        let (api, worker) = (&api.name, &worker.name);
        Some(format!("{api} runs version {ours} and {worker} runs {theirs}, whose digests differ"))
    }

    fn has_different_queues(self) -> bool {
        QUEUE.into_iter().filter_map(Variable::named).any(|variable| {
            let [api, worker] = self.both().map(|it| it.config().settings().get(variable.name));
            api != worker
                && self.both().iter().all(|it| it.environment.setting(variable).is_certain())
        })
    }
}

/// Each API of `accepting`, with each worker of `running` that can get its turns.
///
/// A worker can unless it polls another queue, or the two are in different installations. An
/// installation is a namespace with both an API and a worker of its own.
pub(crate) fn handovers<'a>(
    accepting: &'a [Workload],
    running: &'a [Workload],
) -> Result<Vec<Pair<'a>>, InputError> {
    let mut installations = installations(accepting);
    installations.extend(self::installations(running));
    let installation = |it: &'a Workload| it.namespace().filter(|it| installations.contains(it));

    let all_workers: Vec<_> = in_role(running, Role::Worker).collect();
    let mut workers = Map::<_, Vec<_>>::default();
    for &worker in &all_workers {
        workers.entry(installation(worker)).or_default().push(worker);
    }

    let mut pairs = Vec::new();
    for api in distinct_apis(accepting) {
        let mut near = Vec::new();
        if let Some(own) = installation(api).and_then(|it| workers.get(&Some(it))) {
            near.extend(own.iter().chain(workers.get(&None).into_iter().flatten()));
        } else {
            near.extend(&all_workers);
        }
        let near: Vec<_> = near.into_iter().map(|&to| Pair { from: api, to }).collect();
        // If no worker polls its queue, that is a mistake which must not hide the others.
        let is_polled = near.iter().any(|pair| !pair.has_different_queues());
        pairs.extend(near.into_iter().filter(|pair| !is_polled || !pair.has_different_queues()));
        if pairs.len() > MAX_APIS * all_workers.len() {
            return Err(InputError::TooManyEnvironments);
        }
    }
    Ok(pairs)
}

fn in_role(workloads: &[Workload], role: Role) -> impl Iterator<Item = &Workload> {
    workloads.iter().filter(move |it| it.role() == role)
}

fn installations(workloads: &[Workload]) -> Set<&str> {
    let namespaces = |role| in_role(workloads, role).filter_map(Workload::namespace);
    let with_api: Set<_> = namespaces(Role::Api).collect();
    namespaces(Role::Worker).filter(|it| with_api.contains(it)).collect()
}

/// Leaves out the APIs that accept the same turns as an earlier one, for the same workers.
fn distinct_apis(workloads: &[Workload]) -> Vec<&Workload> {
    let mut kinds = Set::default();
    let mut kind_of_environment = Map::default();
    let mut distinct = Map::default();
    for api in in_role(workloads, Role::Api) {
        let kind = *kind_of_environment
            .entry(api.environment_id())
            .or_insert_with(|| kinds.insert_full(settings_of_turns(api)).0);
        let range = api.environment.pod.as_ref().and_then(Pod::range);
        distinct.entry((kind, range, api.namespace())).or_insert(api);
    }
    distinct.into_values().collect()
}

fn settings_of_turns(api: &Workload) -> Vec<Lookup<'_>> {
    let names = DigestInput::ALL.iter().map(|input| input.variable);
    let names = names.chain(QUEUE).chain([OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY]);
    names.filter_map(Variable::named).map(|it| api.environment.setting(it)).collect()
}

/// Warns of each worker that cannot do its API's work, and returns whether the models are why.
pub(crate) fn check(workloads: &[Workload], findings: &mut Findings) -> Result<bool, InputError> {
    let mut broken_models = Map::default();
    for pair in handovers(workloads, workloads)? {
        let Some(pod) = &pair.to.environment.pod else { continue };
        let [api, _] = pair.names();
        let mut warn = |warning| findings.add_at(warning, pod.place.clone(), Some(&pod.name));
        let disagreement = |predicate| Diagnostic::new(&WORKLOADS_DISAGREE, [], predicate);

        let ids = pair.both().map(Workload::environment_id);
        let model = broken_models.entry(ids).or_insert_with(|| broken_model(pair));
        if let Some(conflict) = pair.version_conflict() {
            warn(
                disagreement(conflict)
                    .with_hint("give the API and every worker the same image tag"),
            );
        } else if let Some(model) = model {
            warn(disagreement(format!("a turn that {api} accepts for {model} would fail here")));
        }
        if pair.has_different_queues() {
            let warning = disagreement(format!("no worker polls the queue that {api} fills"));
            warn(warning.with_hint(format!("give them the same {} and {}", QUEUE[0], QUEUE[1])));
        }
        if pair.splits_encryption_key() {
            let key = OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY;
            let predicate =
                format!("is not the key of {api}, so what that stores cannot be read here");
            let warning = Diagnostic::new(&WORKLOADS_DISAGREE, [key], predicate);
            pair.to
                .environment
                .flag(warning.with_hint("give every workload the same key"), findings);
        }
    }
    Ok(broken_models.values().any(Option::is_some))
}

/// The first model whose turns the worker would fail, as a message may name it.
fn broken_model(Pair { from: api, to: worker }: Pair<'_>) -> Option<String> {
    if api.environment_id() == worker.environment_id() {
        return None;
    }
    let (model, _) = policy::breakages(api.config().catalog(), worker.config().catalog()).next()?;
    Some(quote(api.show_name(model, model.id())))
}
