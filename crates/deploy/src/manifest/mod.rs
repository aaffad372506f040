//! Picks the workloads of a manifest that matter, and gives each its environment.

mod objects;
mod resolver;
mod yaml;

use opengeni_config::input::text::quote;

use self::objects::{Container, Manifest, Role};
use self::resolver::{Resolver, missing_secret};
use self::yaml::Yaml;
use crate::environment::{Environment, Layer};
use crate::error::InputError;
use crate::findings::Findings;
use crate::source::{MAX_FILE_BYTES, Source};

/// The API's environment comes first. The first `layers_before` layers precede the manifest.
pub(crate) fn resolve(
    source: &Source,
    layers: &[Layer],
    layers_before: usize,
    workload: Option<&str>,
    findings: &mut Findings,
) -> Result<Vec<Environment>, InputError> {
    let manifest = &Manifest::parse(source)?;
    let is_picked = |container: &Container<'_>| match workload {
        Some(name) => container.workload == name,
        None => container.role != Role::Other && may_be_opengeni(container),
    };
    let mut picked: Vec<_> = manifest.containers().into_iter().filter(is_picked).collect();
    picked.sort_by_key(|container| container.role);
    if picked.is_empty() {
        let name = manifest.name.to_string();
        let present: Vec<_> =
            manifest.containers().into_iter().map(|it| it.workload.into()).collect();
        if present.is_empty() {
            return Err(InputError::NoWorkloads(name));
        }
        let wanted = workload.map_or("that runs OpenGeni's API or a worker".to_owned(), quote);
        return Err(InputError::NoSuchWorkload { manifest: name, wanted, present });
    }

    let (stores, mut budget) = (manifest.stores(), MAX_FILE_BYTES);
    // The files stand in for a Secret that is missing. Only if none is are they layers of their own.
    let is_missing_one =
        picked.iter().any(|container| missing_secret(container, &stores).is_some());
    let (before, after) =
        if is_missing_one { (&[][..], &[][..]) } else { layers.split_at(layers_before) };
    let resolve = |container: &Container<'_>| {
        let environment =
            Environment::for_workload(container.workload.to_string(), container.namespace);
        let resolver = Resolver {
            manifest,
            stores: &stores,
            container,
            layers,
            environment,
            findings,
            budget: &mut budget,
        };
        resolver.resolve(before, after)
    };
    picked.iter().map(resolve).collect()
}

/// Other charts in the same release have workers too. Temporal's sets its own variables one by one.
fn may_be_opengeni(container: &Container<'_>) -> bool {
    let image = container.spec.at(&["image"]).text().unwrap_or_default();
    let is_ours =
        |entry: &Yaml| entry.at(&["name"]).text().is_some_and(|name| name.starts_with("OPENGENI_"));
    image.contains("opengeni")
        || !container.spec.at(&["envFrom"]).items().is_empty()
        || container.spec.at(&["env"]).items().iter().any(is_ours)
}
