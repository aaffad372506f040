//! Which new workload takes the place of which old one.

use opengeni_config::input::Map;

use crate::environment::Role;
use crate::pairing::Pair;
use crate::workload::Workload;

/// Each old workload with its counterpart, and the same for each new one.
pub(super) fn successions<'a>(old: &'a [Workload], new: &'a [Workload]) -> Vec<Pair<'a>> {
    let (before, after) = (Index::new(old), Index::new(new));
    let forward = old.iter().filter_map(|from| Some(Pair { from, to: after.counterpart(from)? }));
    // A namespace that is new is another installation, in which nothing has been accepted yet.
    let added = new.iter().filter(|to| !after.is_in_new_installation(to, &before));
    let backward = added.filter_map(|to| Some(Pair { from: before.counterpart(to)?, to }));
    forward.chain(backward).collect()
}

/// The workloads of one side.
struct Index<'a> {
    first: Option<&'a Workload>,
    /// The first workload that fits each key.
    by_key: Map<Key<'a>, &'a Workload>,
}

/// A field that is `None` fits any workload.
#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    role: Role,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
}

impl<'a> Index<'a> {
    fn new(workloads: &'a [Workload]) -> Self {
        let mut by_key = Map::default();
        for workload in workloads {
            for key in keys(workload) {
                by_key.entry(key).or_insert(workload);
            }
        }
        Self { first: workloads.first(), by_key }
    }

    /// The one that is most like a workload of the other side.
    fn counterpart(&self, workload: &'a Workload) -> Option<&'a Workload> {
        let alike = keys(workload).into_iter().find_map(|key| self.by_key.get(&key).copied());
        alike.or(self.first.filter(|_| workload.role() != Role::Auxiliary))
    }

    fn is_in_new_installation(&self, workload: &'a Workload, old: &Self) -> bool {
        let api = Key { role: Role::Api, namespace: workload.namespace(), name: None };
        self.by_key.contains_key(&api) && !old.by_key.contains_key(&api)
    }
}

/// The ways to match a workload, from the best to the worst. One that handles no turn matches only
/// its namesake.
fn keys(workload: &Workload) -> Vec<Key<'_>> {
    let (role, namespace) = (workload.role(), workload.namespace());
    // A name that two namespaces share has its namespace before it.
    let name = workload.name().and_then(|name| name.rsplit('/').next());
    let all = [(namespace, name), (namespace, None), (None, name), (None, None)];
    let keys = all.into_iter().map(|(namespace, name)| Key { role, namespace, name });
    keys.filter(|key| role != Role::Auxiliary || key.name.is_some()).collect()
}
