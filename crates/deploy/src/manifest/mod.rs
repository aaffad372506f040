//! Picks the containers of the manifests that load the settings, and gives each its environment.

mod containers;
mod namespaces;
mod objects;
mod producers;
mod references;
mod resolver;
mod services;
mod store;
mod stores;
mod yaml;

use opengeni_config::Diagnostic;
use opengeni_config::input::Set;

use self::containers::Container;
use self::objects::Objects;
use self::references::{Definition, Reference};
use self::resolver::Cluster;
use self::stores::Stores;
use crate::codes::{UNKNOWN_VALUE, UNUSED_ENV_FILE};
use crate::env_file::EnvFile;
use crate::environment::{Environment, Role, StoreKind, StoreName, names};
use crate::error::InputError;
use crate::findings::Findings;
use crate::source::Source;

/// The environments are in the order of their roles. There is at least one.
pub(crate) fn resolve(
    sources: &[&Source],
    files: &[EnvFile],
    workload: Option<&str>,
    findings: &mut Findings,
) -> Result<Vec<Environment>, InputError> {
    let documents = yaml::documents(sources)?;
    let objects = Objects::of(&documents)?;
    let stores = Stores::of(&objects);
    let (mut containers, others): (Vec<_>, Vec<_>) = Container::all(&objects, &stores)?
        .into_iter()
        .partition(|it| workload.map_or(it.role.is_some(), |name| it.workload == name));
    if containers.is_empty() {
        return Err(InputError::NoSuchWorkload {
            wanted: workload.map(str::to_owned),
            present: others.into_iter().map(|it| it.workload).collect(),
        });
    }
    containers.sort_by_key(|container| container.role);
    objects.flag_replaced(containers.iter().map(|it| it.object), findings);

    let links = services::links(&objects);
    let mut cluster = Cluster { stores, links, files, filled: Set::default(), spent: 0 };
    if files.is_empty() {
        return cluster.resolve(&containers, findings);
    }
    let unfilled = cluster.resolve(&containers, &mut Findings::default())?;
    cluster.filled = secrets_to_fill(&containers, &cluster.stores);
    if let (Some(one), Some(other)) = (cluster.filled.first(), cluster.filled.get_index(1)) {
        let predicate = format!("the env files stand in for both {one} and {other}");
        let note = Diagnostic::new(&UNKNOWN_VALUE, [], predicate)
            .with_hint("if the two differ, check each workload with --workload and its own file");
        findings.add(note, [], None);
    } else if cluster.filled.is_empty() {
        let predicate = "this file sets nothing, as no workload reads a Secret that is missing";
        for file in files {
            let warning = Diagnostic::new(&UNUSED_ENV_FILE, [], predicate);
            findings.add_at(warning, file.source.place(1), None);
        }
    }
    let mut environments = cluster.resolve(&containers, findings)?;
    for (environment, unfilled) in environments.iter_mut().zip(unfilled) {
        environment.without_env_files = Some(unfilled.into());
    }
    Ok(environments)
}

/// The Secrets whose content the env files are: for each API and worker, the first missing one of
/// its `envFrom`. Failing any, they are the missing ones that single keys are taken from.
fn secrets_to_fill<'a>(containers: &[Container<'a>], stores: &Stores<'a>) -> Set<StoreName> {
    let handles_turns = |it: &Container<'_>| it.role.is_some_and(|role| role != Role::Auxiliary);
    let has_main_workload = containers.iter().any(handles_turns);
    let (mut imported, mut referenced) = (Set::default(), Set::default());
    for container in containers.iter().filter(|it| handles_turns(it) || !has_main_workload) {
        let is_missing = |Reference { store, .. }: &Reference<'_>| {
            store.kind == StoreKind::Secret
                && stores.get(store, container.object.namespace).is_missing
        };
        // One that is optional, or whose prefix rules out every setting, is less likely to be meant.
        let imports = container.imports().filter(|it| is_missing(&it.reference));
        let likeliest = imports
            .min_by_key(|it| (!names::PREFIX.starts_with(it.prefix), it.reference.is_optional));
        imported.extend(likeliest.map(|import| import.reference.store));
        for entry in container.spec.get("env").items() {
            if let Ok(Definition::Key(reference, _)) = Definition::read(entry)
                && is_missing(&reference)
            {
                referenced.insert(reference.store);
            }
        }
    }
    if imported.is_empty() { referenced } else { imported }
}
