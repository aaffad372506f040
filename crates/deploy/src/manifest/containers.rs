//! Finds the containers, and tells which of them load OpenGeni's settings.

use opengeni_config::input::{Map, Set};
use opengeni_config::settings::Variable;

use super::objects::{Object, Objects};
use super::references::Import;
use super::yaml::Yaml;
use crate::environment::{Pod, Role, names};
use crate::error::InputError;

/// A container, in the workload that runs it.
pub(super) struct Container<'a> {
    /// With its namespace before it, if another workload has the same name.
    pub(super) workload: String,
    pub(super) object: &'a Object,
    pod: &'a Yaml,
    pub(super) spec: &'a Yaml,
    /// Nothing if it does not load the settings.
    pub(super) role: Option<Role>,
}

/// What a name says that a container runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Program {
    /// The web app or the relay, which have settings of their own.
    Frontend,
    Backend(Role),
}

impl<'a> Container<'a> {
    pub(super) fn all(objects: &'a Objects) -> Result<Vec<Self>, InputError> {
        let mut containers = Vec::new();
        for object in objects.iter().filter(|object| !is_owned(object, objects)) {
            let count = containers.len();
            for pod in object.root.descendants().filter(|it| !specs(it, "containers").is_empty()) {
                containers.extend(Self::of(object, pod));
            }
            let kinds = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod"];
            if containers.len() == count && kinds.contains(&object.kind.as_str()) {
                let cause = format!("Kubernetes refuses a {} without `containers`", object.kind);
                return Err(InputError::unreadable(object.place(&object.root), cause));
            }
        }

        // What has a name that says nothing may be a worker, if it is given a worker's settings.
        let known = containers.iter().filter(|it| it.role.is_some());
        let stores: Set<_> = known.flat_map(Self::imports).map(|it| it.reference.store).collect();
        let mut namesakes = Map::<_, usize>::default();
        for container in &mut containers {
            *namesakes.entry(container.workload.clone()).or_default() += 1;
            let is_configured = container.imports().any(|it| stores.contains(&it.reference.store))
                || container.env().any(writes_a_setting);
            let is_candidate = container.is_main() && !container.is_job();
            if is_candidate && is_configured && container.program().is_none() {
                container.role = Some(Role::Worker);
            }
        }
        for container in containers.iter_mut().filter(|it| namesakes[&it.workload] > 1) {
            let namespace = container.object.namespace().unwrap_or("default");
            container.workload = format!("{namespace}/{}", container.workload);
        }
        Ok(containers)
    }

    /// The main container of a pod has the workload's name, and each other one adds its own.
    fn of(object: &'a Object, pod: &'a Yaml) -> Vec<Self> {
        let new = |spec: &'a Yaml| {
            let workload = format!("{}:{}", object.name(), spec.field("name"));
            let mut container = Self { workload, object, pod, spec, role: None };
            container.role = container.find_role();
            container
        };
        let mut containers: Vec<_> = specs(pod, "containers").iter().map(new).collect();
        containers.sort_by_key(|it| {
            (!it.has_our_image(), it.role.is_none(), it.role, it.imports().next().is_none())
        });
        if let Some(main) = containers.first_mut() {
            object.name().clone_into(&mut main.workload);
            main.role = main.find_role();
        }
        for mut init in specs(pod, "initContainers").iter().map(new) {
            // With a `restartPolicy` it keeps running beside the others.
            if init.spec.field("restartPolicy").is_empty() {
                init.role = init.role.and(init.role_of_a_job());
            }
            containers.push(init);
        }
        containers
    }

    fn find_role(&self) -> Option<Role> {
        let is_ours = |entry: &Yaml| entry.field("name").starts_with(names::PREFIX);
        // Other charts have an API or a worker too. Temporal's sets its own variables one by one.
        let may_be_ours = self.spec.field("image").contains("opengeni")
            || !self.spec.at(&["envFrom"]).is_null()
            || self.env().any(is_ours);
        let role = match self.program() {
            Some(Program::Backend(role)) if may_be_ours => role,
            None if self.has_our_image() => Role::Worker,
            _ => return None,
        };
        if self.is_job() { self.role_of_a_job() } else { Some(role) }
    }

    /// Of OpenGeni's scripts, only those that change the database's schema load no settings.
    fn role_of_a_job(&self) -> Option<Role> {
        let words = ["command", "args"].into_iter().flat_map(|key| self.spec.at(&[key]).items());
        let command = words.filter_map(Yaml::text).collect::<Vec<_>>().join(" ");
        let loads_settings = |step: &str| {
            step.contains("bun") && !step.contains("migrate") && !step.contains("provision-roles")
        };
        let is_loaded = command.is_empty() || command.split(['&', ';', '\n']).any(loads_settings);
        is_loaded.then_some(Role::Auxiliary)
    }

    /// The first name that says anything decides, as a job runs the API's image under its own name.
    fn program(&self) -> Option<Program> {
        let image =
            program(self.image_name()).filter(|_| self.spec.field("image").contains("opengeni"));
        let label = self.label("app.kubernetes.io/component").text().filter(|_| self.is_main());
        let workload = Some(self.object.name()).filter(|_| self.is_main());
        let name = label.and_then(program).or(program(self.spec.field("name")));
        match (name, image) {
            (Some(Program::Frontend), Some(_)) | (_, Some(Program::Frontend)) => image,
            _ => name.or(image).or(workload.and_then(program)),
        }
    }

    fn is_main(&self) -> bool {
        self.workload == self.object.name()
    }

    fn is_job(&self) -> bool {
        matches!(self.object.kind.as_str(), "Job" | "CronJob")
    }

    /// The image without its registry, folders, tag and digest.
    fn image_name(&self) -> &str {
        let last = self.spec.field("image").rsplit('/').next().unwrap_or_default();
        last.split([':', '@']).next().unwrap_or_default()
    }

    fn has_our_image(&self) -> bool {
        self.image_name().contains("opengeni")
    }

    fn label(&self, key: &str) -> &'a Yaml {
        let own = self.pod.at(&["metadata", "labels", key]);
        if own.is_null() { self.object.root.at(&["metadata", "labels", key]) } else { own }
    }

    /// The entries of its `envFrom` that are well formed.
    pub(super) fn imports(&self) -> impl Iterator<Item = Import<'a>> + use<'a> {
        self.spec.at(&["envFrom"]).items().iter().filter_map(|entry| Import::read(entry).ok())
    }

    pub(super) fn env(&self) -> impl Iterator<Item = &'a Yaml> + use<'a> {
        self.spec.at(&["env"]).items().iter()
    }

    pub(super) fn has_service_links(&self) -> bool {
        self.pod.at(&["spec"]).field("enableServiceLinks") != "false"
    }

    pub(super) fn describe(&self) -> Pod {
        Pod {
            name: self.workload.clone(),
            namespace: self.object.namespace().map(str::to_owned),
            role: self.role.unwrap_or(Role::Auxiliary),
            place: self.object.place(self.spec),
            image: self.object.locate(self.spec.at(&["image"])),
            chart_version: self.object.locate(self.label("app.kubernetes.io/version")),
        }
    }
}

fn specs<'a>(pod: &'a Yaml, key: &str) -> &'a [Yaml] {
    pod.at(&["spec", key]).items()
}

/// Whether it is only what a controller made of another workload in the manifests.
fn is_owned(object: &Object, objects: &Objects) -> bool {
    let has = |kind, name| objects.get(kind, object.namespace(), name).is_some();
    object.root.at(&["metadata", "ownerReferences"]).items().iter().any(|owner| {
        let (kind, name) = (owner.field("kind"), owner.field("name"));
        // A Deployment's pods belong to a ReplicaSet, which has its name and a suffix.
        let deployment = name.rsplit_once('-').filter(|_| kind == "ReplicaSet");
        let is_made = matches!(object.kind.as_str(), "ReplicaSet" | "Pod" | "Job");
        is_made && (has(kind, name) || deployment.is_some_and(|(it, _)| has("Deployment", it)))
    })
}

/// A reference does not count: the chart's NATS takes its passwords from OpenGeni's Secret.
fn writes_a_setting(entry: &Yaml) -> bool {
    Variable::named(entry.field("name")).is_some() && !entry.at(&["value"]).is_null()
}

/// The last word that says anything decides, as the first ones may be a Helm release's name.
fn program(name: &str) -> Option<Program> {
    name.rsplit(['-', '_', '.']).find_map(|word| match word {
        "api" => Some(Program::Backend(Role::Api)),
        "worker" | "workers" => Some(Program::Backend(Role::Worker)),
        "dispatcher" | "materializer" | "migrate" | "migration" | "migrations" | "import" => {
            Some(Program::Backend(Role::Auxiliary))
        }
        "web" | "relay" => Some(Program::Frontend),
        _ => None,
    })
}
