//! Which new workload takes the place of which old one.

use opengeni_config::input::Map;

use crate::environment::Role;
use crate::pairing::{self, Installations, Pair};
use crate::workload::Workload;

/// Each old workload with its counterpart, and the same for each new one.
pub(super) fn successions<'a>(old: &'a [Workload], new: &'a [Workload]) -> Vec<Pair<'a>> {
    let backward = counterparts(new, old).into_iter().map(|it| Pair { from: it.to, to: it.from });
    // A workload that is added on a queue of its own takes nothing over.
    let backward = backward.filter(|pair| !pair.has_different_queues());
    counterparts(old, new).into_iter().chain(backward).collect()
}

/// Each of `ours`, with the one of `theirs` that is most like it. One whose installation is on our
/// side alone has none.
pub(super) fn counterparts<'a>(ours: &'a [Workload], theirs: &'a [Workload]) -> Vec<Pair<'a>> {
    let mut by_key = Map::default();
    for workload in theirs {
        for key in keys(workload) {
            by_key.entry(key).or_insert(workload);
        }
    }
    let installations = Installations::of(&[ours]);
    let pairs = ours.iter().filter_map(|from| {
        let alike = keys(from).find_map(|key| by_key.get(&key).copied());
        let to = alike.or(theirs.first().filter(|_| from.role() != Role::Auxiliary))?;
        Some(Pair { from, to })
    });
    pairs.filter(|&pair| !installations.separates(pair)).collect()
}

/// A field that is `None` fits any workload.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key<'a> {
    role: Role,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    queue: Option<[&'a str; 2]>,
}

/// The ways to match a workload, from the best to the worst. One that handles no turn matches only
/// its namesake.
fn keys(workload: &Workload) -> impl Iterator<Item = Key<'_>> {
    let any = Key { role: workload.role(), namespace: None, name: None, queue: None };
    let near = Key { namespace: workload.namespace(), ..any };
    // A name that two namespaces share has its namespace before it.
    let name = workload.name().and_then(|name| name.rsplit('/').next());
    let queue = pairing::queue(workload);
    let keys = [Key { name, ..near }, Key { queue, ..near }, near, Key { name, ..any }, any];
    keys.into_iter().filter(|key| key.role != Role::Auxiliary || key.name.is_some())
}
