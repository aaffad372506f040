//! Picks the workloads of the manifests that matter, and gives each its environment.

mod containers;
mod expansion;
mod generators;
mod namespaces;
mod objects;
mod references;
mod resolver;
mod services;
mod stores;
mod yaml;

use opengeni_config::input::text::quote;

use self::containers::{Container, Role};
use self::generators::Generators;
use self::objects::Manifests;
use self::resolver::{Budget, Cluster};
use self::services::Services;
use self::stores::Stores;
use crate::env_file::EnvFile;
use crate::environment::Environment;
use crate::error::InputError;
use crate::findings::Findings;
use crate::source::Source;

/// The APIs come first. The first `files_before` env files precede the manifests.
pub(crate) fn resolve(
    sources: &[&Source],
    files: &[EnvFile],
    files_before: usize,
    workload: Option<&str>,
    findings: &mut Findings,
) -> Result<Vec<Environment>, InputError> {
    let manifests = Manifests::parse(sources)?;
    let picked = pick(&manifests, workload)?;
    manifests.flag_replaced(picked.iter().map(|it| it.object), findings);
    let stores = Stores::of(&manifests);
    // The files stand in for a Secret that is missing. Only if none is are they layers of their own.
    let is_missing_one = picked.iter().any(|it| references::missing_secret(it, &stores).is_some());
    let (before, after) =
        if is_missing_one { Default::default() } else { files.split_at(files_before) };
    let generators = Generators::of(&manifests);
    let cluster =
        Cluster { stores, generators, services: Services::of(&manifests), files, before, after };
    let mut budget = Budget::default();
    picked.iter().map(|container| cluster.resolve(container, &mut budget, findings)).collect()
}

fn pick<'a>(
    manifests: &'a Manifests<'a>,
    workload: Option<&str>,
) -> Result<Vec<Container<'a>>, InputError> {
    let (mut picked, others): (Vec<_>, _) =
        Container::all(manifests).into_iter().partition(|it| match workload {
            Some(name) => it.workload == name,
            None => it.role != Role::Other && it.may_be_opengeni(),
        });
    picked.sort_by_key(|container| container.role);
    match (picked.is_empty(), others.is_empty()) {
        (false, _) => Ok(picked),
        (true, true) => Err(InputError::NoWorkloads(manifests.name())),
        (true, false) => Err(InputError::NoSuchWorkload {
            manifest: manifests.name(),
            wanted: workload.map_or("that runs OpenGeni's API or a worker".to_owned(), quote),
            present: others.into_iter().map(|it| it.workload).collect(),
        }),
    }
}
