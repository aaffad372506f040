//! Picks the workloads of a manifest that matter, and gives each its environment.

use anyhow::{bail, ensure};
use opengeni_config::input::text::quote;

use super::Layer;
use super::environment::Environment;
use super::manifest::{Container, Manifest, Role};
use super::resolver::{Resolver, missing_secret};
use super::yaml::Yaml;
use crate::args::Inputs;
use crate::files::MAX_FILE_BYTES;
use crate::findings::Findings;
use crate::output::list;

/// The API's environment comes first.
pub(super) fn resolve_all(
    manifest: &Manifest,
    layers: &[Layer],
    inputs: &Inputs,
    findings: &mut Findings,
) -> anyhow::Result<Vec<Environment>> {
    let is_picked = |container: &Container<'_>| match &inputs.workload {
        Some(name) => container.workload == *name,
        None => container.role != Role::Other && may_be_opengeni(container),
    };
    let mut picked: Vec<_> = manifest.containers().into_iter().filter(is_picked).collect();
    picked.sort_by_key(|container| container.role);
    if picked.is_empty() {
        let all = list(manifest.containers().into_iter().map(|container| container.workload));
        ensure!(!all.is_empty(), "{} has no workloads", manifest.name);
        let wanted = inputs
            .workload
            .as_deref()
            .map_or("that runs OpenGeni's API or a worker".to_owned(), quote);
        bail!("{} has no workload {wanted}; --workload can pick one of: {all}", manifest.name);
    }

    let (stores, mut budget) = (manifest.stores(), MAX_FILE_BYTES);
    // The files stand in for a Secret that is missing. Only if none is are they layers of their own.
    let is_missing_one =
        picked.iter().any(|container| missing_secret(container, &stores).is_some());
    let (before, after) = if is_missing_one {
        (&[][..], &[][..])
    } else {
        layers.split_at(inputs.files_before_manifest)
    };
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
