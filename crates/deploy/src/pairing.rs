//! Pairs APIs with workers: every API's turns must verify on every worker that can get them.

use opengeni_config::catalog::DigestInput;
use opengeni_config::input::text::quote;
use opengeni_config::input::{Map, Set};
use opengeni_config::settings::Variable;
use opengeni_config::settings::names::*;
use opengeni_config::{Diagnostic, policy};

use crate::codes::WORKLOADS_DISAGREE;
use crate::environment::{Identity, Pod, Role};
use crate::error::InputError;
use crate::findings::Findings;
use crate::workload::Workload;

/// How many APIs with different settings an installation may have. It keeps the work linear.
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

    pub(crate) fn has_different_queues(self) -> bool {
        matches!(self.both().map(queue), [Some(one), Some(other)] if one != other)
    }
}

/// Each API of `accepting`, with each worker of `running` that can get its turns.
///
/// A worker can unless it polls another queue or belongs to another installation. An API that this
/// leaves without a worker is paired with those that there are, so that the mistake hides no other.
pub(crate) fn handovers<'a>(
    accepting: &'a [Workload],
    running: &'a [Workload],
) -> Result<Vec<Pair<'a>>, InputError> {
    let installations = Installations::of(&[accepting, running]);
    let all_workers: Vec<_> = in_role(running, Role::Worker).collect();
    let mut workers = Map::<_, Vec<_>>::default();
    for &worker in &all_workers {
        workers.entry(installations.get(worker)).or_default().push(worker);
    }

    let (mut pairs, mut kinds, mut considered) = (Vec::new(), Set::default(), 0);
    for api in in_role(accepting, Role::Api).filter(|api| kinds.insert(kind_of_turns(api))) {
        let near = match installations.get(api).and_then(|it| workers.get(&Some(it))) {
            Some(own) => own.iter().chain(workers.get(&None).into_iter().flatten()).collect(),
            None => Vec::from_iter(&all_workers),
        };
        considered += near.len();
        if considered > MAX_APIS * all_workers.len() {
            return Err(InputError::TooManyEnvironments);
        }
        let near = near.into_iter().map(|&to| Pair { from: api, to });
        let (polling, others): (Vec<_>, _) = near.partition(|pair| !pair.has_different_queues());
        pairs.extend(if polling.is_empty() { others } else { polling });
    }
    Ok(pairs)
}

/// A namespace with both an API and a worker is an installation. Several are one installation if
/// they are seen to share a queue of one Temporal server.
pub(crate) struct Installations<'a>(Map<&'a str, Identity>);

impl<'a> Installations<'a> {
    pub(crate) fn of(deployments: &[&'a [Workload]]) -> Self {
        let mut by_namespace = Map::default();
        for workloads in deployments {
            let with_worker: Set<_> =
                in_role(workloads, Role::Worker).filter_map(Workload::namespace).collect();
            for api in in_role(workloads, Role::Api) {
                if let Some(namespace) = api.namespace().filter(|it| with_worker.contains(it)) {
                    let shared = shared_queue(api).map(Identity::of);
                    by_namespace.insert(namespace, shared.unwrap_or(Identity::of(namespace)));
                }
            }
        }
        Self(by_namespace)
    }

    fn get(&self, workload: &Workload) -> Option<Identity> {
        self.0.get(workload.namespace()?).copied()
    }

    pub(crate) fn separates(&self, pair: Pair<'_>) -> bool {
        matches!(pair.both().map(|it| self.get(it)), [Some(one), Some(other)] if one != other)
    }
}

/// Temporal's namespace and task queue, unless something unseen has a say in them.
pub(crate) fn queue(workload: &Workload) -> Option<[&str; 2]> {
    let temporal = &workload.config().settings().temporal;
    let mut variables = QUEUE.into_iter().filter_map(Variable::named);
    let is_certain = variables.all(|it| workload.environment.setting(it).is_certain());
    is_certain.then_some([&temporal.namespace, &temporal.task_queue])
}

/// Its Temporal server and its queue, if they are the same from any namespace.
fn shared_queue(workload: &Workload) -> Option<(&str, [&str; 2])> {
    let host = workload.environment.lookup(OPENGENI_TEMPORAL_HOST);
    host.text.filter(|address| host.is_certain() && !is_local(address)).zip(queue(workload))
}

/// Whether the host in an address or a URL may be another server in each namespace.
pub(crate) fn is_local(address: &str) -> bool {
    let rest = address.rsplit_once('@').or(address.split_once("://")).map_or(address, |it| it.1);
    let host = rest.split([':', '/']).next().unwrap_or(rest);
    !host.contains('.') || host.starts_with("127.")
}

fn in_role(workloads: &[Workload], role: Role) -> impl Iterator<Item = &Workload> {
    workloads.iter().filter(move |it| it.role() == role)
}

/// Equal for APIs that accept the same turns, for the same workers.
fn kind_of_turns(api: &Workload) -> Identity {
    let names = DigestInput::ALL.iter().map(|input| input.variable);
    let names = names.chain(QUEUE).chain([OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY]);
    let names = names.filter_map(Variable::named).flat_map(Variable::names);
    let values: Vec<_> = names.map(|name| api.environment.identity_of(name)).collect();
    Identity::of((values, api.namespace(), api.environment.pod.as_ref().and_then(Pod::range)))
}

/// Warns of each worker that cannot do its API's work, and returns whether the models are why.
pub(crate) fn check(workloads: &[Workload], findings: &mut Findings) -> Result<bool, InputError> {
    let mut broken_models = Map::default();
    for pair in handovers(workloads, workloads)? {
        let Some(pod) = &pair.to.environment.pod else { continue };
        let [api, _] = pair.names();
        let mut warn = |predicate, hint| {
            let warning = Diagnostic::new(&WORKLOADS_DISAGREE, [], predicate).with_hint(hint);
            findings.add_at(warning, pod.place.clone(), Some(&pod.name));
        };

        let ids = pair.both().map(Workload::environment_id);
        let model = broken_models.entry(ids).or_insert_with(|| broken_model(pair));
        if let Some(conflict) = pair.version_conflict() {
            warn(conflict, "give the API and every worker the same image tag");
        } else if let Some(model) = model {
            let predicate = format!("a turn that {api} accepts for {model} would fail here");
            warn(predicate, WORKLOADS_DISAGREE.hint);
        }
        if pair.has_different_queues() {
            let predicate = format!("no worker polls the queue that {api} fills");
            warn(predicate, "give them the same Temporal namespace and task queue");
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
