//! Which workloads to compare.
//!
//! A turn that the old API accepted runs on a new worker. It verifies there if it verifies on the
//! new API and that agrees with the worker, so the work is linear in the number of workloads.

use opengeni_config::input::{Map, Set};

use crate::deployment::Deployment;
use crate::workload::Workload;

/// The turns that `from` accepts must verify on `to`.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) from: &'a Workload,
    pub(super) to: &'a Workload,
}

impl<'a> Pair<'a> {
    pub(super) fn both(self) -> [&'a Workload; 2] {
        [self.from, self.to]
    }

    pub(super) fn crosses_releases(self) -> bool {
        self.from.config().release() != self.to.config().release()
    }

    /// In another namespace, a Secret of the same name is another Secret.
    pub(super) fn crosses_namespaces(self) -> bool {
        self.from.namespace().zip(self.to.namespace()).is_some_and(|(from, to)| from != to)
    }
}

pub(super) struct Pairs<'a> {
    /// An old workload, and a new one that takes its place.
    pub(super) successions: Vec<Pair<'a>>,
    /// A new workload that accepts turns, and a new worker that runs them.
    pub(super) handovers: Vec<Pair<'a>>,
}

impl<'a> Pairs<'a> {
    pub(super) fn new(old: &'a Deployment, new: &'a Deployment) -> Self {
        // `helm template` leaves most namespaces out, so they count only where a side has several.
        let has_installations = [old, new].into_iter().any(|side| {
            side.workloads().iter().filter_map(Workload::namespace).collect::<Set<_>>().len() > 1
        });
        let [before, after] = [old, new].map(|side| Index::new(side, has_installations));

        let forward = old
            .workloads()
            .iter()
            .map(|from| Pair { from, to: after.counterpart(from).unwrap_or(new.first()) });
        let backward = new
            .workloads()
            .iter()
            .filter_map(|to| Some(Pair { from: before.counterpart(to)?, to }));
        let unpaired = backward.filter(|pair| pair.from.name() != pair.to.name());

        let handovers =
            new.workloads().iter().filter(|it| it.role() != crate::Role::Auxiliary).filter_map(
                |workload| {
                    let other = after.first_in_role(workload, !workload.is_api())?;
                    let [from, to] =
                        if workload.is_api() { [workload, other] } else { [other, workload] };
                    Some(Pair { from, to })
                },
            );
        Self { successions: distinct(forward.chain(unpaired)), handovers: distinct(handovers) }
    }
}

/// Leaves out the pairs that only repeat another under other names.
fn distinct<'a>(pairs: impl Iterator<Item = Pair<'a>>) -> Vec<Pair<'a>> {
    let mut seen = Set::default();
    let key = |it: &'a Workload| (it.environment_id(), it.config().release(), it.chart_version());
    pairs.filter(|pair| seen.insert((pair.both().map(key), pair.crosses_namespaces()))).collect()
}

/// The namespace of one installation of OpenGeni, where the manifests have several.
type Installation<'a> = Option<&'a str>;

/// The workloads of one side.
struct Index<'a> {
    has_installations: bool,
    by_name: Map<(Installation<'a>, Option<&'a str>), &'a Workload>,
    /// The first API, and the first worker.
    by_role: Map<(Installation<'a>, bool), &'a Workload>,
}

impl<'a> Index<'a> {
    fn new(side: &'a Deployment, has_installations: bool) -> Self {
        let mut index =
            Self { has_installations, by_name: Map::default(), by_role: Map::default() };
        for workload in side.workloads() {
            let installation = index.installation(workload);
            index.by_name.entry((installation, workload.name())).or_insert(workload);
            index.by_role.entry((installation, workload.is_api())).or_insert(workload);
        }
        index
    }

    fn installation(&self, workload: &'a Workload) -> Installation<'a> {
        workload.namespace().filter(|_| self.has_installations)
    }

    /// The first API, or the first worker, in the installation of `workload`.
    fn first_in_role(&self, workload: &'a Workload, is_api: bool) -> Option<&'a Workload> {
        self.by_role.get(&(self.installation(workload), is_api)).copied()
    }

    /// The one with the name of a workload of the other side, or else the most like it.
    fn counterpart(&self, workload: &'a Workload) -> Option<&'a Workload> {
        let namesake = self.by_name.get(&(self.installation(workload), workload.name())).copied();
        namesake
            .or_else(|| self.first_in_role(workload, workload.is_api()))
            .or_else(|| self.first_in_role(workload, !workload.is_api()))
    }
}
