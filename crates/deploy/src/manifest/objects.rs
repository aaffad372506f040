//! The Kubernetes objects of several files.

use opengeni_config::Diagnostic;
use opengeni_config::input::Set;
use opengeni_config::input::text::quote;

use super::namespaces::Namespaced;
use super::yaml::Yaml;
use crate::codes::DUPLICATE_OBJECT;
use crate::environment::{Located, Value};
use crate::error::InputError;
use crate::findings::{Findings, Label};
use crate::source::{Place, Source};

/// Of a name and a namespace together. It leaves room for SOPS to encrypt the longest ones.
const MAX_NAME_BYTES: usize = 1_024;

/// A document, or an item of a list.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    source: &'a Source,
    pub(super) kind: &'a str,
    pub(super) name: &'a str,
    pub(super) namespace: Option<&'a str>,
    pub(super) root: &'a Yaml,
}

/// The objects that `kubectl apply` would leave, of which a later copy replaces an earlier one.
pub(super) struct Objects<'a> {
    /// By kind and name.
    pub(super) current: Namespaced<'a, [&'a str; 2], Object<'a>>,
    replaced: Vec<Object<'a>>,
}

impl<'a> Objects<'a> {
    pub(super) fn of(documents: &'a [(&'a Source, Yaml)]) -> Result<Self, InputError> {
        let (mut current, mut replaced) = (Namespaced::new(), Vec::new());
        for (source, document) in documents {
            let (kind, items) = (document.field("kind"), document.get("items"));
            let is_list = !kind.is_empty() && (items.is_list() || kind == "List");
            for root in if is_list { items.items() } else { std::slice::from_ref(document) } {
                // The items of a `SecretList` need not repeat their kind.
                let object = Object::read(source, root, kind.strip_suffix("List"))?;
                let copies = current.namesakes([object.kind, object.name]);
                replaced.extend(copies.insert(object.namespace, object));
            }
        }
        Ok(Self { current, replaced })
    }

    /// Warns of each store, and each of `workloads`, whose earlier copy goes unchecked.
    pub(super) fn flag_replaced(
        &self,
        workloads: impl Iterator<Item = Object<'a>>,
        findings: &mut Findings,
    ) {
        let workloads: Set<_> = workloads.map(|it| it.root.identity).collect();
        for earlier @ &Object { kind, name, namespace, .. } in &self.replaced {
            if let Some(later) = self.current.get(&[kind, name], namespace)
                && later.root.identity != earlier.root.identity
                && (kind == "ConfigMap"
                    || kind.ends_with("Secret")
                    || workloads.contains(&later.root.identity))
            {
                let predicate = format!("{kind} {} is in the manifests twice", quote(name));
                let places =
                    [later.label("this one is used"), earlier.label("this one is not checked")];
                findings.add(Diagnostic::new(&DUPLICATE_OBJECT, [], predicate), places, None);
            }
        }
    }
}

impl<'a> Object<'a> {
    fn read(source: &'a Source, root: &'a Yaml, kind: Option<&'a str>) -> Result<Self, InputError> {
        let metadata = root.get("metadata");
        let object = Self {
            source,
            kind: root.get("kind").text().or(kind).unwrap_or_default(),
            name: metadata.get("name").non_empty().unwrap_or(metadata.field("generateName")),
            namespace: metadata.get("namespace").non_empty(),
            root,
        };
        let has = |key| !root.get(key).is_null();
        let is_kustomization = object.kind == "Kustomization" && !has("spec");
        let cause = if is_kustomization || source.name().ends_with("kustomization.yaml") {
            "it is an input of Kustomize; pass the output of `kubectl kustomize`"
        } else if object.kind.is_empty() && has("services") {
            "it is a Docker Compose file, not a Kubernetes manifest; check the env file that it names"
        } else if object.kind.is_empty() {
            "kubectl refuses a document that is not an object with a `kind`"
        } else if object.is_encrypted() && !has("data") && !has("stringData") {
            "SOPS encrypted the whole of an object that is no Secret; pass the output of `sops -d`"
        } else if root.get("items").is_list() {
            "kubectl refuses a list inside a list"
        } else if object.name.is_empty() && !object.kind.ends_with("List") {
            "kubectl refuses an object without a `name` in its `metadata`"
        } else if object.name.len() + object.namespace.map_or(0, str::len) > MAX_NAME_BYTES {
            "its name or its namespace is longer than Kubernetes allows"
        } else {
            return Ok(object);
        };
        Err(InputError::unreadable(object.place(root), cause))
    }

    /// Whether SOPS encrypted even its name, as it does by default.
    pub(super) fn is_encrypted(self) -> bool {
        Value::encrypted(self.name).or(Value::encrypted(self.kind)).is_some()
    }

    /// The references to the objects that it was made from, as a cluster records them.
    pub(super) fn owners(self) -> &'a [Yaml] {
        self.root.get("metadata").get("ownerReferences").items()
    }

    /// Where one of its nodes is.
    pub(super) fn place(self, node: &Yaml) -> Place {
        self.source.place(node.line)
    }

    fn label(self, text: &str) -> Label {
        Label { place: self.place(self.root), text: text.to_owned() }
    }

    pub(super) fn locate(self, node: &Yaml) -> Option<Located> {
        Some(Located { text: node.text()?.to_owned(), place: self.place(node) })
    }
}
