//! Picks the containers of the manifests that load the settings, and gives each its environment.

mod containers;
mod expansion;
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
use opengeni_config::input::text::quote;

use self::containers::Container;
use self::objects::Objects;
use self::references::{Definition, Reference};
use self::resolver::Cluster;
use self::services::Services;
use self::stores::Stores;
use crate::codes::{UNKNOWN_VALUE, UNUSED_ENV_FILE};
use crate::env_file::EnvFile;
use crate::environment::{Environment, Role, StoreKind, StoreName, names};
use crate::error::InputError;
use crate::findings::Findings;
use crate::source::Source;

/// The environments are in the order of their roles.
pub(crate) fn resolve(
    sources: &[&Source],
    files: &[EnvFile],
    workload: Option<&str>,
    findings: &mut Findings,
) -> Result<Vec<Environment>, InputError> {
    let objects = Objects::parse(sources)?;
    let stores = Stores::of(&objects);
    let containers = pick(Container::all(&objects, &stores)?, workload, sources)?;
    objects.flag_replaced(containers.iter().map(|it| it.object), findings);
    let mut cluster = Cluster::new(stores, Services::of(&objects), files);
    if files.is_empty() {
        return containers.iter().map(|it| cluster.resolve(it, findings)).collect();
    }

    let unfilled = containers.iter().map(|it| cluster.resolve(it, &mut Findings::default()));
    let unfilled: Vec<_> = unfilled.collect::<Result<_, _>>()?;
    cluster.filled = secrets_to_fill(&containers, &cluster.stores);
    if let (Some(one), Some(other)) = (cluster.filled.first(), cluster.filled.get_index(1)) {
        let predicate = format!("the env files stand in for both {one} and {other}");
        let note = Diagnostic::new(&UNKNOWN_VALUE, [], predicate)
            .with_hint("if the two differ, check each workload with --workload and its own file");
        findings.add(note, Vec::new(), None);
    } else if cluster.filled.is_empty() {
        let predicate = "this file sets nothing, as no workload reads a Secret that is missing";
        let warning = Diagnostic::new(&UNUSED_ENV_FILE, [], predicate);
        for file in files {
            findings.add_at(warning.clone(), file.source.place(1), None);
        }
    }
    let mut environments = Vec::new();
    for (container, unfilled) in containers.iter().zip(unfilled) {
        let mut environment = cluster.resolve(container, findings)?;
        environment.without_env_files = Some(unfilled.into());
        environments.push(environment);
    }
    Ok(environments)
}

fn pick<'a>(
    all: Vec<Container<'a>>,
    workload: Option<&str>,
    sources: &[&Source],
) -> Result<Vec<Container<'a>>, InputError> {
    let manifest = match sources {
        [only] => only.name().to_owned(),
        _ => format!("the set of {} manifests", sources.len()),
    };
    let (mut picked, others): (Vec<_>, _) = all.into_iter().partition(|it| match workload {
        Some(name) => it.workload == name,
        None => it.role.is_some(),
    });
    picked.sort_by_key(|container| container.role);
    match (picked.is_empty(), others.is_empty()) {
        (false, _) => Ok(picked),
        (true, true) => Err(InputError::NoWorkloads(manifest)),
        (true, false) => Err(InputError::NoSuchWorkload {
            manifest,
            wanted: workload.map_or("that runs OpenGeni's API or a worker".to_owned(), quote),
            present: others.into_iter().map(|it| it.workload).collect(),
        }),
    }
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
                && stores.get(store, container.object.namespace()).is_missing
        };
        // One that is optional, or whose prefix rules out every setting, is less likely to be meant.
        let imports = container.imports().filter(|it| is_missing(&it.reference));
        let likeliest = imports
            .min_by_key(|it| (!names::PREFIX.starts_with(it.prefix), it.reference.is_optional));
        imported.extend(likeliest.map(|import| import.reference.store));
        for entry in container.env() {
            if let Ok(Definition::Key(reference, _)) = Definition::read(entry)
                && is_missing(&reference)
            {
                referenced.insert(reference.store);
            }
        }
    }
    if imported.is_empty() { referenced } else { imported }
}
