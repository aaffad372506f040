//! Finds the containers, and tells which of them load OpenGeni's settings.

use opengeni_config::input::{Map, Set};
use opengeni_config::settings::Variable;

use super::namespaces::Namespaced;
use super::objects::{Object, Objects};
use super::references::Import;
use super::stores::Stores;
use super::yaml::Yaml;
use crate::environment::{Pod, Role, names};
use crate::error::InputError;

/// The kinds that Kubernetes itself runs pods for.
const WORKLOAD_KINDS: [&str; 6] =
    ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod"];

/// A container, in the workload that runs it.
pub(super) struct Container<'a> {
    /// With its namespace before it, if another workload has the same name.
    pub(super) workload: String,
    pub(super) object: Object<'a>,
    pub(super) pod: &'a Yaml,
    pub(super) spec: &'a Yaml,
    is_init: bool,
    /// Whether it is the one that its workload's name and labels describe.
    is_main: bool,
    evidence: Evidence,
    /// Nothing if it does not load the settings.
    pub(super) role: Option<Role>,
}

/// How much says that a container is OpenGeni's. Other charts have an API or a worker too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Nothing,
    /// Its image's address or a variable has OpenGeni's name, or it imports what cannot be seen.
    Hint,
    /// It imports settings.
    Import,
    /// It is given settings of its own, or runs OpenGeni's image and imports something.
    Own,
}

/// What a name says that a container runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Program {
    /// The web app or the relay, which have settings of their own.
    Frontend,
    Backend(Role),
}

impl<'a> Container<'a> {
    pub(super) fn all(objects: &Objects<'a>, stores: &Stores<'a>) -> Result<Vec<Self>, InputError> {
        let (mut by_object, mut workloads) = (Vec::new(), Namespaced::new());
        for &object in objects.current.values() {
            let pods = object.root.descendants();
            let found: Vec<_> = pods.flat_map(|pod| Self::of(object, pod, stores)).collect();
            let is_empty = found.is_empty() && WORKLOAD_KINDS.contains(&object.kind);
            if is_empty || found.iter().any(|it| !it.spec.is_map()) {
                let cause = "Kubernetes refuses a workload without a list of `containers`";
                return Err(InputError::unreadable(object.place(object.root), cause));
            }
            if !found.is_empty() {
                workloads.namesakes(object.name).insert(object.namespace, ());
                by_object.push((object, found));
            }
        }
        by_object.retain(|&(object, _)| !is_copy(object, &workloads));
        let mut containers: Vec<_> = by_object.into_iter().flat_map(|(_, found)| found).collect();

        let (mut shared, mut namesakes) = (Set::default(), Map::<_, usize>::default());
        for container in &containers {
            *namesakes.entry(container.workload.clone()).or_default() += 1;
            if let Some(Program::Backend(_)) = container.program() {
                shared.extend(container.imports().map(|import| import.reference.store));
            }
        }
        for container in &mut containers {
            if container.imports().any(|import| shared.contains(&import.reference.store)) {
                container.evidence = container.evidence.max(Evidence::Import);
            }
            container.role = container.find_role();
            if namesakes[&container.workload] > 1 {
                let namespace = container.object.namespace.unwrap_or("default");
                container.workload.insert_str(0, &format!("{namespace}/"));
            }
        }
        Ok(containers)
    }

    /// The main container has the workload's name, and each other one adds its own.
    fn of(object: Object<'a>, pod: &'a Yaml, stores: &Stores<'a>) -> Vec<Self> {
        let mut containers = Vec::new();
        for key in ["containers", "initContainers"] {
            containers.extend(pod.get("spec").get(key).items().iter().map(|spec| Self {
                workload: format!("{}:{}", object.name, spec.field("name")),
                object,
                pod,
                spec,
                is_init: key == "initContainers",
                is_main: false,
                evidence: evidence(spec, object, stores),
                role: None,
            }));
        }
        let rank = |it: &&mut Self| (has_our_image(it.spec), it.program().is_some(), it.evidence);
        let lasting = containers.iter_mut().filter(|it| !it.is_init);
        if let Some(main) = lasting.rev().max_by_key(rank) {
            (main.workload, main.is_main) = (object.name.to_owned(), true);
        }
        containers
    }

    fn find_role(&self) -> Option<Role> {
        let program = self.program();
        // A sidecar may import the settings only for the sake of a password among them.
        let enough = if self.is_main { Evidence::Import } else { Evidence::Own };
        let role = match program {
            Some(Program::Backend(role)) => role,
            // Whatever it is called, it may run turns.
            None if self.evidence >= enough => Role::Worker,
            None | Some(Program::Frontend) => return None,
        };
        let is_job = matches!(self.object.kind, "Job" | "CronJob");
        // With a `restartPolicy`, an init container keeps running beside the others.
        let runs_once = (is_job && program != Some(Program::Backend(Role::Worker)))
            || (self.is_init && self.spec.field("restartPolicy").is_empty());
        if runs_once { self.runs_a_script().then_some(Role::Auxiliary) } else { Some(role) }
    }

    /// Of OpenGeni's scripts, only those that change the database's schema load no settings.
    fn runs_a_script(&self) -> bool {
        let loads_settings = |step: &str| {
            let is_file = [".ts", ".js", ".sh"].iter().any(|it| step.contains(it));
            let is_ours = step.contains("bun") || (is_file && has_our_image(self.spec));
            is_ours && !step.contains("migrate") && !step.contains("provision-roles")
        };
        let command = self.command();
        command.is_empty() || command.split(['&', ';', '\n']).any(loads_settings)
    }

    fn command(&self) -> String {
        let words = ["command", "args"].into_iter().flat_map(|key| self.spec.get(key).items());
        words.filter_map(Yaml::text).collect::<Vec<_>>().join(" ")
    }

    /// The image comes last, because one image can run all of the programs.
    fn program(&self) -> Option<Program> {
        if self.evidence == Evidence::Nothing {
            return None;
        }
        let command = self.command();
        let label = self.label("app.kubernetes.io/component").text();
        // A workload has its Helm release's name in its own, even if it is that release's NATS.
        let is_fed = has_our_image(self.spec) || !self.spec.get("envFrom").is_null();
        let names = [
            command.rsplit_once("apps/").and_then(|(_, path)| path.split_whitespace().next()),
            label.filter(|_| self.is_main),
            self.spec.get("name").text(),
            Some(self.object.name).filter(|_| self.is_main && (is_fed || label.is_none())),
            self.spec.field("image").contains("opengeni").then(|| image_name(self.spec)),
        ];
        match names.map(|name| program(name?)) {
            [.., Some(Program::Frontend)] => Some(Program::Frontend),
            // A team may well label its API `web`.
            said => said.into_iter().flatten().min_by_key(|it| *it == Program::Frontend),
        }
    }

    fn label(&self, key: &str) -> &'a Yaml {
        let [own, outer] =
            [self.pod, self.object.root].map(|it| it.get("metadata").get("labels").get(key));
        if own.is_null() { outer } else { own }
    }

    /// The entries of its `envFrom` that are well formed.
    pub(super) fn imports(&self) -> impl Iterator<Item = Import<'a>> + use<'a> {
        self.spec.get("envFrom").items().iter().filter_map(|entry| Import::read(entry).ok())
    }

    pub(super) fn describe(&self) -> Pod {
        let ports = self.spec.get("ports").items().iter();
        Pod {
            name: self.workload.clone(),
            namespace: self.object.namespace.map(str::to_owned),
            role: self.role.unwrap_or(Role::Auxiliary),
            place: self.object.place(self.spec),
            ports: ports.filter_map(|port| port.field("containerPort").parse().ok()).collect(),
            image: self.object.locate(self.spec.get("image")),
            chart_version: self.object.locate(self.label("app.kubernetes.io/version")),
        }
    }
}

fn evidence<'a>(spec: &'a Yaml, object: Object<'a>, stores: &Stores<'a>) -> Evidence {
    let of_import = |entry| {
        let Ok(Import { reference, prefix }) = Import::read(entry) else { return Evidence::Hint };
        let mut keys = Variable::all().filter_map(|setting| setting.name.strip_prefix(prefix));
        match stores.named.get(&reference.store, object.namespace) {
            _ if has_our_image(spec) => Evidence::Own,
            Some(store) if keys.any(|key| store.entries.contains_key(key)) => Evidence::Import,
            Some(store) if store.unlisted.is_none() && store.fault.is_none() => Evidence::Nothing,
            _ => Evidence::Hint,
        }
    };
    // A reference is only a hint: the chart's NATS takes its passwords from OpenGeni's Secret.
    let of_variable = |entry: &Yaml| match entry.field("name") {
        name if Variable::named(name).is_some() && !entry.get("value").is_null() => Evidence::Own,
        name if name.starts_with(names::PREFIX) => Evidence::Hint,
        _ => Evidence::Nothing,
    };
    let imports = spec.get("envFrom").items().iter().map(of_import);
    let variables = spec.get("env").items().iter().map(of_variable);
    let image = spec.field("image").contains("opengeni").then_some(Evidence::Hint);
    imports.chain(variables).chain(image).max().unwrap_or(Evidence::Nothing)
}

/// The image without its registry, folders, tag and digest.
fn image_name(spec: &Yaml) -> &str {
    let last = spec.field("image").rsplit('/').next().unwrap_or_default();
    last.split([':', '@']).next().unwrap_or_default()
}

fn has_our_image(spec: &Yaml) -> bool {
    image_name(spec).contains("opengeni")
}

/// Whether it is only what a controller made of another workload in the manifests.
fn is_copy<'a>(object: Object<'a>, workloads: &Namespaced<'a, &'a str, ()>) -> bool {
    let is_workload =
        |name| name != object.name && workloads.get(&name, object.namespace).is_some();
    object.owners().iter().any(|owner| {
        let name = owner.field("name");
        // A Deployment's pods belong to a ReplicaSet, which has its name and a suffix.
        let deployment = name.rsplit_once('-').filter(|_| owner.field("kind") == "ReplicaSet");
        is_workload(name) || deployment.is_some_and(|(name, _)| is_workload(name))
    })
}

/// The last word that says anything decides, as the first ones may be a Helm release's name.
fn program(name: &str) -> Option<Program> {
    name.rsplit(['-', '_', '.', '/']).find_map(|word| match word {
        "api" => Some(Program::Backend(Role::Api)),
        "worker" | "workers" => Some(Program::Backend(Role::Worker)),
        "outbox" | "materializer" | "migrate" | "migration" | "migrations" | "import" => {
            Some(Program::Backend(Role::Auxiliary))
        }
        "web" | "relay" => Some(Program::Frontend),
        _ => None,
    })
}
