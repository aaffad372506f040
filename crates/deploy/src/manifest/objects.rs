//! The Kubernetes objects of several files.

use std::cell::OnceCell;

use opengeni_config::Diagnostic;
use opengeni_config::input::text::quote;
use opengeni_config::input::{Map, Set};

use super::yaml::{self, Yaml};
use crate::codes::DUPLICATE_OBJECT;
use crate::environment::{Identity, Located, Value};
use crate::error::InputError;
use crate::findings::{Findings, Label};
use crate::source::{Place, Source};

/// A document, or an item of a list.
pub(super) struct Object {
    source: Source,
    pub(super) kind: String,
    pub(super) root: Yaml,
    spec_identity: OnceCell<Identity>,
}

/// The objects that `kubectl apply` would leave, of which a later copy replaces an earlier one.
pub(super) struct Objects {
    current: Map<Key, Object>,
    replaced: Vec<Object>,
}

/// What `kubectl apply` tells objects apart by.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    kind: String,
    namespace: Option<String>,
    name: String,
}

impl Objects {
    pub(super) fn parse(sources: &[&Source]) -> Result<Self, InputError> {
        let mut objects = Self { current: Map::default(), replaced: Vec::new() };
        let mut nodes = 0;
        for source in sources {
            for document in yaml::documents(source, &mut nodes)? {
                let kind = document.field("kind");
                let items = document.at(&["items"]);
                if items.is_list() && !kind.is_empty() {
                    // The items of a `SecretList` need not repeat their kind.
                    let implied = kind.strip_suffix("List").unwrap_or_default();
                    items.items().iter().try_for_each(|it| objects.add(source, it, implied))?;
                } else if !document.is_null() {
                    objects.add(source, &document, "")?;
                }
            }
        }
        Ok(objects)
    }

    fn add(&mut self, source: &Source, root: &Yaml, implied_kind: &str) -> Result<(), InputError> {
        let kind = root.at(&["kind"]).text().unwrap_or(implied_kind).to_owned();
        let object = Object {
            source: source.clone(),
            kind,
            root: root.clone(),
            spec_identity: OnceCell::new(),
        };
        if let Some(cause) = object.refusal() {
            return Err(InputError::unreadable(object.place(root), cause));
        }
        self.replaced.extend(self.current.insert(object.key(), object));
        Ok(())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Object> {
        self.current.values()
    }

    /// The object that a reference from `namespace` means.
    pub(super) fn get(&self, kind: &str, namespace: Option<&str>, name: &str) -> Option<&Object> {
        [namespace, None].into_iter().find_map(|namespace| {
            let namespace = namespace.map(str::to_owned);
            self.current.get(&Key { kind: kind.into(), namespace, name: name.into() })
        })
    }

    /// Warns of each store, and each of `workloads`, whose earlier copy goes unchecked.
    pub(super) fn flag_replaced<'a>(
        &self,
        workloads: impl Iterator<Item = &'a Object>,
        findings: &mut Findings,
    ) {
        let workloads: Set<_> = workloads.map(Object::key).collect();
        let mut identities = Map::default();
        for earlier in &self.replaced {
            let (key, kind) = (earlier.key(), &earlier.kind);
            let later = &self.current[&key];
            let is_read =
                kind == "ConfigMap" || kind.ends_with("Secret") || workloads.contains(&key);
            let identity = identities.entry(key).or_insert_with(|| later.root.identity());
            if is_read && earlier.root.identity() != *identity {
                let predicate = format!("{kind} {} is in the manifests twice", quote(later.name()));
                let places =
                    vec![later.label("this one is used"), earlier.label("this one is not checked")];
                findings.add(Diagnostic::new(&DUPLICATE_OBJECT, [], predicate), places, None);
            }
        }
    }
}

impl Object {
    /// Why it is no object that kubectl would apply.
    fn refusal(&self) -> Option<&'static str> {
        let has = |key| !self.root.at(&[key]).is_null();
        let is_kustomization = self.kind == "Kustomization" && !has("spec");
        Some(if is_kustomization || self.source.name().ends_with("kustomization.yaml") {
            "it is an input of Kustomize; pass the output of `kubectl kustomize`"
        } else if self.kind.is_empty() && has("services") {
            "it is a Docker Compose file, not a Kubernetes manifest; check the env file that it names"
        } else if self.kind.is_empty() {
            "kubectl refuses a document that is not an object with a `kind`"
        } else if Value::encrypted(&self.kind).is_some() {
            "SOPS encrypted its `kind` too; encrypt only `data` and `stringData`, or decrypt it"
        } else if self.root.at(&["items"]).is_list() {
            "kubectl refuses a list inside a list"
        } else if self.name().is_empty() && !self.kind.ends_with("List") {
            "kubectl refuses an object without a `name` in its `metadata`"
        } else {
            return None;
        })
    }

    pub(super) fn name(&self) -> &str {
        let metadata = self.root.at(&["metadata"]);
        metadata.at(&["name"]).text().unwrap_or(metadata.field("generateName"))
    }

    pub(super) fn namespace(&self) -> Option<&str> {
        self.root.at(&["metadata", "namespace"]).text().filter(|it| !it.is_empty())
    }

    pub(super) fn spec_identity(&self) -> Identity {
        *self.spec_identity.get_or_init(|| self.root.at(&["spec"]).identity())
    }

    fn key(&self) -> Key {
        let namespace = self.namespace().map(str::to_owned);
        Key { kind: self.kind.clone(), namespace, name: self.name().to_owned() }
    }

    /// Where one of its nodes is.
    pub(super) fn place(&self, node: &Yaml) -> Place {
        self.source.place(node.line)
    }

    fn label(&self, text: &str) -> Label {
        Label { place: self.place(&self.root), text: text.to_owned() }
    }

    pub(super) fn locate(&self, node: &Yaml) -> Option<Located> {
        Some(Located { text: node.text()?.to_owned(), place: self.place(node) })
    }
}
