//! Finds the ConfigMaps, Secrets and containers in Kubernetes manifests.

use std::borrow::Cow;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use opengeni_config::input::Map;

use super::yaml::{self, Yaml};
use crate::environment::StoreName;
use crate::error::InputError;
use crate::source::{Place, Source};

/// Where a kind of workload keeps its pod: a Deployment and the like, a `CronJob`, a bare Pod.
const POD_PATHS: [&[&str]; 3] =
    [&["spec", "template"], &["spec", "jobTemplate", "spec", "template"], &[]];

pub(super) struct Manifest {
    pub(super) name: Arc<str>,
    documents: Vec<Yaml>,
}

/// A container, in the workload that runs it.
pub(super) struct Container<'a> {
    /// With its namespace before it, if another workload has the same name.
    pub(super) workload: Cow<'a, str>,
    pub(super) namespace: Option<&'a str>,
    pub(super) spec: &'a Yaml,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Api,
    Worker,
    Other,
}

/// The ConfigMaps and Secrets, by name and then by namespace.
pub(super) struct Stores<'a>(Map<StoreName, Vec<(Option<&'a str>, Store<'a>)>>);

pub(super) type Store<'a> = Map<&'a str, Stored<'a>>;

pub(super) struct Stored<'a> {
    pub(super) node: &'a Yaml,
    is_base64: bool,
}

impl Manifest {
    pub(super) fn parse(source: &Source) -> Result<Self, InputError> {
        Ok(Self { name: Arc::clone(&source.name), documents: yaml::documents(source)? })
    }

    pub(super) fn place(&self, node: &Yaml) -> Place {
        Place { file: Arc::clone(&self.name), line: node.line }
    }

    /// Each document, and each item of a `List` as `kubectl get` prints one.
    fn objects(&self) -> impl Iterator<Item = &Yaml> {
        self.documents
            .iter()
            .flat_map(|document| [document].into_iter().chain(document.at(&["items"]).items()))
    }

    pub(super) fn stores(&self) -> Stores<'_> {
        let mut stores = Map::<_, Vec<_>>::default();
        for object in self.objects() {
            let Some(kind @ ("ConfigMap" | "Secret")) = object.at(&["kind"]).text() else {
                continue;
            };
            let name = StoreName {
                is_secret: kind == "Secret",
                name: metadata(object, "name").unwrap_or_default().into(),
            };
            let entries = |field, is_base64| {
                object
                    .at(&[field])
                    .entries()
                    .map(move |(key, node)| (key, Stored { node, is_base64 }))
            };
            let store =
                entries("data", name.is_secret).chain(entries("stringData", false)).collect();
            stores.entry(name).or_default().push((metadata(object, "namespace"), store));
        }
        Stores(stores)
    }

    /// Each workload's main container: the one that runs the API or a worker, else the first.
    pub(super) fn containers(&self) -> Vec<Container<'_>> {
        let mut containers: Vec<_> = self.objects().filter_map(Container::of).collect();
        let mut namesakes = Map::<_, usize>::default();
        for container in &containers {
            *namesakes.entry(container.workload.clone()).or_default() += 1;
        }
        for container in containers.iter_mut().filter(|it| namesakes[&it.workload] > 1) {
            container.workload =
                format!("{}/{}", container.namespace.unwrap_or("default"), container.workload)
                    .into();
        }
        containers
    }
}

impl<'a> Container<'a> {
    fn of(object: &'a Yaml) -> Option<Self> {
        let pod = POD_PATHS
            .map(|path| object.at(path))
            .into_iter()
            .find(|pod| !containers(pod).is_empty())?;
        let workload = metadata(object, "name")?;
        let spec = containers(pod).iter().min_by_key(|container| own_role(container))?;
        // A migration job runs the API's image, and only its label says otherwise.
        let label = |object: &Yaml| {
            object.at(&["metadata", "labels", "app.kubernetes.io/component"]).text().map(role)
        };
        let role = label(pod)
            .or_else(|| label(object))
            .unwrap_or_else(|| own_role(spec).min(role(workload)));
        Some(Self {
            workload: workload.into(),
            namespace: metadata(object, "namespace"),
            spec,
            role,
        })
    }
}

impl<'a> Stores<'a> {
    /// `helm template` leaves most namespaces out, so a missing one matches any.
    pub(super) fn get(&self, name: &StoreName, namespace: Option<&str>) -> Option<&Store<'a>> {
        let is_near =
            |theirs: Option<&str>| theirs.is_none() || namespace.is_none() || theirs == namespace;
        self.0.get(name)?.iter().rfind(|(theirs, _)| is_near(*theirs)).map(|(_, store)| store)
    }
}

impl<'a> Stored<'a> {
    /// `None` if it should be base64 and is not.
    pub(super) fn bytes(&self) -> Option<Cow<'a, [u8]>> {
        let text = self.node.text().unwrap_or_default();
        if self.is_base64 {
            STANDARD.decode(text.replace(['\r', '\n'], "")).ok().map(Cow::Owned)
        } else {
            Some(text.as_bytes().into())
        }
    }
}

fn metadata<'a>(object: &'a Yaml, field: &str) -> Option<&'a str> {
    object.at(&["metadata", field]).text()
}

fn containers(pod: &Yaml) -> &[Yaml] {
    pod.at(&["spec", "containers"]).items()
}

fn own_role(container: &Yaml) -> Role {
    let [name, image] =
        ["name", "image"].map(|field| container.at(&[field]).text().unwrap_or_default());
    let image = image.rsplit('/').next().filter(|image| image.starts_with("opengeni"));
    role(name).min(image.map_or(Role::Other, role))
}

fn role(name: &str) -> Role {
    let role = |word| match word {
        "api" => Role::Api,
        "worker" => Role::Worker,
        _ => Role::Other,
    };
    name.split(['-', ':', '@']).map(role).min().unwrap_or(Role::Other)
}
