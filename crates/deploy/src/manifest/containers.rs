//! Finds the containers, and tells which run OpenGeni's API or a worker.

use opengeni_config::input::Map;

use super::objects::{Manifests, Object};
use super::yaml::Yaml;
use crate::environment::Pod;

/// Where a kind of workload keeps its pod: a Deployment and the like, a `CronJob`, a bare Pod.
const POD_PATHS: [&[&str]; 3] =
    [&["spec", "template"], &["spec", "jobTemplate", "spec", "template"], &[]];

/// A container, in the workload that runs it.
pub(super) struct Container<'a> {
    /// With its namespace before it, if another workload has the same name.
    pub(super) workload: String,
    pub(super) object: Object<'a>,
    pod: &'a Yaml,
    pub(super) spec: &'a Yaml,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Api,
    Worker,
    Other,
}

impl<'a> Container<'a> {
    /// Each workload's main container, and any other that runs the API or a worker.
    pub(super) fn all(manifests: &'a Manifests<'a>) -> Vec<Self> {
        // As with `kubectl apply`, a later copy of an object replaces an earlier one.
        let objects: Map<_, _> = manifests.objects().map(|it| (it.identity(), it)).collect();
        let mut containers: Vec<_> = objects.into_values().filter_map(Self::of).flatten().collect();
        let mut namesakes = Map::<_, usize>::default();
        for container in &containers {
            *namesakes.entry(container.workload.clone()).or_default() += 1;
        }
        for container in containers.iter_mut().filter(|it| namesakes[&it.workload] > 1) {
            let namespace = container.object.namespace().unwrap_or("default");
            container.workload = format!("{namespace}/{}", container.workload);
        }
        containers
    }

    fn of(object: Object<'a>) -> Option<Vec<Self>> {
        let specs = |pod: &'a Yaml| pod.at(&["spec", "containers"]).items();
        let pod =
            POD_PATHS.iter().map(|path| object.root.at(path)).find(|it| !specs(it).is_empty())?;
        let name = object.name()?;
        let new = |workload, spec| Self { workload, object, pod, spec, role: own_role(spec) };

        let spec = specs(pod).iter().min_by_key(|spec| (!has_our_image(spec), own_role(spec)))?;
        let mut main = new(name.to_owned(), spec);
        // A migration job runs the API's image, and only its label says otherwise.
        let label = main.label("app.kubernetes.io/component").and_then(Yaml::text);
        main.role = label.map_or(main.role.min(role(name)), role);

        let others = specs(pod).iter().filter(|it| !std::ptr::eq(*it, spec));
        let others =
            others.filter(|it| has_our_image(it) && role(field(it, "name")) != Role::Other);
        let others = others.map(|it| new(format!("{name}:{}", field(it, "name")), it));
        Some([main].into_iter().chain(others).collect())
    }

    fn label(&self, key: &str) -> Option<&'a Yaml> {
        let labels = [self.pod, self.object.root].map(|it| it.at(&["metadata", "labels", key]));
        labels.into_iter().find(|label| label.text().is_some())
    }

    /// Other charts in the same release have workers too. Temporal's sets its own variables one by one.
    pub(super) fn may_be_opengeni(&self) -> bool {
        let is_ours = |entry: &Yaml| field(entry, "name").starts_with("OPENGENI_");
        has_our_image(self.spec)
            || !self.spec.at(&["envFrom"]).items().is_empty()
            || self.spec.at(&["env"]).items().iter().any(is_ours)
    }

    pub(super) fn has_service_links(&self) -> bool {
        self.pod.at(&["spec", "enableServiceLinks"]).text() != Some("false")
    }

    pub(super) fn describe(&self) -> Pod {
        let version = self.label("app.kubernetes.io/version");
        Pod {
            name: self.workload.clone(),
            namespace: self.object.namespace().map(str::to_owned),
            is_api: self.role == Role::Api,
            place: self.object.place(self.spec),
            chart_version: version
                .and_then(|it| Some((it.text()?.to_owned(), self.object.place(it)))),
        }
    }
}

fn field<'a>(node: &'a Yaml, key: &str) -> &'a str {
    node.at(&[key]).text().unwrap_or_default()
}

fn has_our_image(container: &Yaml) -> bool {
    field(container, "image").contains("opengeni")
}

fn own_role(container: &Yaml) -> Role {
    let image =
        field(container, "image").rsplit('/').next().filter(|it| it.starts_with("opengeni"));
    role(field(container, "name")).min(image.map_or(Role::Other, role))
}

fn role(name: &str) -> Role {
    let role = |word| match word {
        "api" => Role::Api,
        "worker" => Role::Worker,
        _ => Role::Other,
    };
    name.split(['-', ':', '@']).map(role).min().unwrap_or(Role::Other)
}
