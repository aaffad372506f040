//! The Kubernetes objects of several files.

use opengeni_config::Diagnostic;
use opengeni_config::input::text::quote;
use opengeni_config::input::{Map, Set};

use super::yaml::{self, Yaml};
use crate::codes::DUPLICATE_OBJECT;
use crate::error::InputError;
use crate::findings::Findings;
use crate::source::{Place, Source};

/// Over all files. The parser holds each single file to the same number.
const MAX_NODES: usize = 1_000_000;

pub(super) struct Manifests<'a>(Vec<(&'a Source, Vec<Yaml>)>);

/// A document, or an item of a `List`.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    source: &'a Source,
    pub(super) root: &'a Yaml,
}

impl<'a> Manifests<'a> {
    pub(super) fn parse(sources: &[&'a Source]) -> Result<Self, InputError> {
        let (mut files, mut nodes) = (Vec::new(), 0);
        for source in sources {
            let documents = yaml::documents(source)?;
            nodes += documents.iter().map(Yaml::size).sum::<usize>();
            if nodes > MAX_NODES {
                let cause = "the manifests have more than 1,000,000 YAML nodes";
                return Err(InputError::unreadable(source.name(), cause));
            }
            if let Some(cause) = other_format(source, &documents) {
                return Err(InputError::unreadable(source.name(), cause));
            }
            files.push((*source, documents));
        }
        Ok(Self(files))
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.0.iter().flat_map(|(source, documents)| {
            let with_items = |it| [it].into_iter().chain(Yaml::at(it, &["items"]).items());
            documents.iter().flat_map(with_items).map(|root| Object { source, root })
        })
    }

    /// Warns of each store, and each of `workloads`, whose earlier copy goes unchecked.
    pub(super) fn flag_replaced<'w>(
        &self,
        workloads: impl Iterator<Item = Object<'w>>,
        findings: &mut Findings,
    ) {
        let workloads: Set<_> = workloads.map(|it| it.identity()).collect();
        let is_read = |it: &Object<'_>| {
            matches!(it.kind(), Some("ConfigMap" | "Secret")) || workloads.contains(&it.identity())
        };
        let mut latest = Map::default();
        for object in self.objects().filter(is_read) {
            let earlier = latest.insert(object.identity(), object);
            if let Some(earlier) = earlier.filter(|it| it.root != object.root)
                && let (Some(kind), Some(name)) = (object.kind(), object.name())
            {
                let predicate = format!("{kind} {} is in the manifests twice", quote(name));
                let places = [(object, "this one is used"), (earlier, "this one is not checked")]
                    .map(|(it, label)| (it.place(it.root), label.to_owned()));
                findings.add(
                    Diagnostic::new(&DUPLICATE_OBJECT, [], predicate),
                    places.into(),
                    None,
                );
            }
        }
    }

    /// What the files are called in a message.
    pub(super) fn name(&self) -> String {
        match &self.0[..] {
            [(only, _)] => only.name().to_owned(),
            files => format!("the set of {} manifests", files.len()),
        }
    }
}

/// Says what a file is, if it is YAML of a kind whose variables would be passed over in silence.
fn other_format(source: &Source, documents: &[Yaml]) -> Option<&'static str> {
    let is_kustomization =
        |it: &Yaml| it.at(&["kind"]).text() == Some("Kustomization") && it.at(&["spec"]).is_null();
    let is_compose = |it: &Yaml| it.at(&["kind"]).is_null() && it.at(&["services"]).is_map();
    if source.name().ends_with("kustomization.yaml") || documents.iter().any(is_kustomization) {
        Some("it is an input of Kustomize; pass the output of `kubectl kustomize`")
    } else if documents.iter().any(is_compose) {
        Some(
            "it is a Docker Compose file, not a Kubernetes manifest; check the env file that it names",
        )
    } else {
        None
    }
}

impl<'a> Object<'a> {
    pub(super) fn kind(&self) -> Option<&'a str> {
        self.root.at(&["kind"]).text()
    }

    pub(super) fn name(&self) -> Option<&'a str> {
        self.root.at(&["metadata", "name"]).text()
    }

    pub(super) fn namespace(&self) -> Option<&'a str> {
        self.root.at(&["metadata", "namespace"]).text().filter(|it| !it.is_empty())
    }

    /// What `kubectl apply` tells it from other objects by.
    pub(super) fn identity(&self) -> [Option<&'a str>; 3] {
        [self.kind(), self.namespace(), self.name()]
    }

    /// Where one of its nodes is.
    pub(super) fn place(&self, node: &Yaml) -> Place {
        self.source.place(node.line)
    }
}
