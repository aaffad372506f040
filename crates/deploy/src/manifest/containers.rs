//! Finds the containers, and tells which of them load OpenGeni's settings.

use opengeni_config::input::{Map, Set};
use opengeni_config::settings::Variable;

use super::objects::{Object, Objects};
use super::references::Import;
use super::stores::Stores;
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
    position: Position,
    /// Nothing if it does not load the settings.
    pub(super) role: Option<Role>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    /// The one that its pod's name and labels describe.
    Main,
    Sidecar,
    Init,
}

/// What a name says that a container runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Program {
    /// The web app or the relay, which have settings of their own.
    Frontend,
    Backend(Role),
}

impl<'a> Container<'a> {
    pub(super) fn all(objects: &'a Objects, stores: &Stores<'a>) -> Result<Vec<Self>, InputError> {
        let mut containers = Vec::new();
        for object in objects.iter().filter(|object| !is_owned(object, objects)) {
            let count = containers.len();
            for pod in object.root.descendants() {
                containers.extend(Self::of(object, pod));
            }
            let kinds = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod"];
            let is_empty = containers.len() == count && kinds.contains(&object.kind.as_str());
            if is_empty || containers[count..].iter().any(|it| !it.spec.is_map()) {
                let cause =
                    format!("Kubernetes refuses a {} without a list of `containers`", object.kind);
                return Err(InputError::unreadable(object.place(&object.root), cause));
            }
        }

        let (mut shared, mut namesakes) = (Set::default(), Map::<_, usize>::default());
        for container in &containers {
            *namesakes.entry(container.workload.clone()).or_default() += 1;
            if let Some(Program::Backend(_)) = container.program() {
                shared.extend(container.imports().map(|import| import.reference.store));
            }
        }
        for container in &mut containers {
            let namespace = container.object.namespace();
            let imports_settings = container.imports().any(|Import { reference, .. }| {
                let store = stores.get(&reference.store, namespace);
                shared.contains(&reference.store)
                    || container.has_our_image()
                    || Variable::all().any(|setting| store.entries.contains_key(setting.name))
            });
            container.role = container.find_role(imports_settings);
            if namesakes[&container.workload] > 1 {
                container.workload.insert_str(0, &format!("{}/", namespace.unwrap_or("default")));
            }
        }
        Ok(containers)
    }

    /// The main container has the workload's name, and each other one adds its own.
    fn of(object: &'a Object, pod: &'a Yaml) -> Vec<Self> {
        let mut containers = Vec::new();
        for (key, position) in
            [("containers", Position::Sidecar), ("initContainers", Position::Init)]
        {
            for spec in pod.at(&["spec", key]).items() {
                let workload = format!("{}:{}", object.name(), spec.field("name"));
                containers.push(Self { workload, object, pod, spec, position, role: None });
            }
        }
        let lasting = containers.iter_mut().filter(|it| it.position != Position::Init);
        let rank =
            |it: &&mut Self| (!it.has_our_image(), it.program().is_none(), !it.may_be_ours());
        if let Some(main) = lasting.min_by_key(rank) {
            (main.workload, main.position) = (object.name().to_owned(), Position::Main);
        }
        containers
    }

    fn find_role(&self, imports_settings: bool) -> Option<Role> {
        // A reference does not count: the chart's NATS takes its passwords from OpenGeni's Secret.
        let writes_a_setting = |entry: &Yaml| {
            Variable::named(entry.field("name")).is_some() && !entry.at(&["value"]).is_null()
        };
        let has_settings = imports_settings || self.env().any(writes_a_setting);
        let program = self.program();
        let role = match program {
            Some(Program::Backend(role)) if self.may_be_ours() => role,
            // Whatever it is called, it may run turns.
            None if has_settings && (self.position == Position::Main || self.has_our_image()) => {
                Role::Worker
            }
            _ => return None,
        };
        let is_job = matches!(self.object.kind.as_str(), "Job" | "CronJob");
        // With a `restartPolicy`, an init container keeps running beside the others.
        let runs_once = (is_job && program != Some(Program::Backend(Role::Worker)))
            || (self.position == Position::Init && self.spec.field("restartPolicy").is_empty());
        if runs_once {
            self.command_loads_settings().then_some(Role::Auxiliary)
        } else {
            Some(role)
        }
    }

    /// Other charts have an API or a worker too. Temporal's sets its own variables one by one.
    fn may_be_ours(&self) -> bool {
        self.spec.field("image").contains("opengeni")
            || !self.spec.at(&["envFrom"]).is_null()
            || self.env().any(|entry| entry.field("name").starts_with(names::PREFIX))
    }

    /// Of OpenGeni's scripts, only those that change the database's schema load no settings.
    fn command_loads_settings(&self) -> bool {
        let words = ["command", "args"].into_iter().flat_map(|key| self.spec.at(&[key]).items());
        let command = words.filter_map(Yaml::text).collect::<Vec<_>>().join(" ");
        let loads_settings = |step: &str| {
            step.contains("bun") && !step.contains("migrate") && !step.contains("provision-roles")
        };
        command.is_empty() || command.split(['&', ';', '\n']).any(loads_settings)
    }

    /// The image comes after the label and the name, because the jobs run the API's image.
    fn program(&self) -> Option<Program> {
        let is_main = self.position == Position::Main;
        let label = self.label("app.kubernetes.io/component").text().filter(|_| is_main);
        let image = self.spec.field("image").contains("opengeni").then(|| self.image_name());
        let said = [label, Some(self.spec.field("name")), image].map(|name| program(name?));
        if let [.., Some(Program::Frontend)] = said {
            return Some(Program::Frontend);
        }
        let backend_first = said.into_iter().flatten().min_by_key(|it| *it == Program::Frontend);
        backend_first.or(program(self.object.name()).filter(|_| is_main))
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
        let ports = self.spec.at(&["ports"]).items().iter();
        Pod {
            name: self.workload.clone(),
            namespace: self.object.namespace().map(str::to_owned),
            role: self.role.unwrap_or(Role::Auxiliary),
            place: self.object.place(self.spec),
            ports: ports.filter_map(|port| port.field("containerPort").parse().ok()).collect(),
            image: self.object.locate(self.spec.at(&["image"])),
            chart_version: self.object.locate(self.label("app.kubernetes.io/version")),
        }
    }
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

/// The last word that says anything decides, as the first ones may be a Helm release's name.
fn program(name: &str) -> Option<Program> {
    name.rsplit(['-', '_', '.']).find_map(|word| match word {
        "api" => Some(Program::Backend(Role::Api)),
        "worker" | "workers" => Some(Program::Backend(Role::Worker)),
        "outbox" | "materializer" | "migrate" | "migration" | "migrations" | "catalog" => {
            Some(Program::Backend(Role::Auxiliary))
        }
        "web" | "relay" => Some(Program::Frontend),
        _ => None,
    })
}
