//! The entries of `envFrom` and `env`, held to the shapes that Kubernetes accepts.

use super::yaml::Yaml;
use crate::environment::{Identity, StoreKind, StoreName};

/// What a malformed entry must be, as the end of a sentence.
type Expected = &'static str;

/// A Secret or ConfigMap that a container names.
pub(super) struct Reference<'a> {
    pub(super) store: StoreName,
    pub(super) is_optional: bool,
    pub(super) node: &'a Yaml,
}

/// An entry of `envFrom`.
pub(super) struct Import<'a> {
    pub(super) reference: Reference<'a>,
    pub(super) prefix: &'a str,
}

/// Where an entry of `env` takes its value from.
pub(super) enum Definition<'a> {
    Value(&'a Yaml),
    Key(Reference<'a>, &'a str),
    /// A field, resource or file of the running pod.
    Pod(Identity),
}

impl<'a> Reference<'a> {
    fn read(node: &'a Yaml, kind: StoreKind, keys: &[&str]) -> Option<Self> {
        let name = node.get("name").non_empty().filter(|_| node.has_only(keys))?;
        let is_optional = node.field("optional") == "true";
        Some(Self { store: StoreName::new(kind, name), is_optional, node })
    }
}

impl<'a> Import<'a> {
    pub(super) fn read(entry: &'a Yaml) -> Result<Self, Expected> {
        let expected = "an `envFrom` entry must have one `configMapRef` or `secretRef`, \
            and at most a `prefix` beside it";
        let (kind, node) = match only_entry(entry, "prefix") {
            Some(("secretRef", node)) => (StoreKind::Secret, node),
            Some(("configMapRef", node)) => (StoreKind::ConfigMap, node),
            _ => return Err(expected),
        };
        let reference = Reference::read(node, kind, &["name", "optional"])
            .ok_or("a source of `envFrom` must have a `name`, and at most `optional` beside it")?;
        Ok(Self { reference, prefix: entry.field("prefix") })
    }
}

impl<'a> Definition<'a> {
    pub(super) fn read(entry: &'a Yaml) -> Result<Self, Expected> {
        let (value, from) = (entry.get("value"), entry.get("valueFrom"));
        let has_both = !from.is_null() && value.string() != Some("");
        if has_both || !entry.has_only(&["name", "value", "valueFrom"]) {
            return Err("must have either a `value` or a `valueFrom`, and no other key");
        }
        let (kind, node) = match only_entry(from, "") {
            _ if from.is_null() => return Ok(Self::Value(value)),
            Some(("secretKeyRef", node)) => (StoreKind::Secret, node),
            Some(("configMapKeyRef", node)) => (StoreKind::ConfigMap, node),
            Some(("fieldRef" | "resourceFieldRef" | "fileKeyRef", _)) => {
                return Ok(Self::Pod(from.identity));
            }
            _ => {
                return Err("must have one `secretKeyRef`, `configMapKeyRef`, `fieldRef` or \
                    `resourceFieldRef` in its `valueFrom`");
            }
        };
        match (Reference::read(node, kind, &["name", "key", "optional"]), node.get("key").text()) {
            (Some(reference), Some(key)) => Ok(Self::Key(reference, key)),
            _ => Err(
                "must refer to its source by `name` and `key`, with at most `optional` beside them",
            ),
        }
    }
}

/// The one entry of a map that has a value, apart from the key `ignored`.
fn only_entry<'a>(map: &'a Yaml, ignored: &str) -> Option<(&'a str, &'a Yaml)> {
    let mut entries = map.entries().filter(|(key, value)| *key != ignored && !value.is_null());
    entries.next().filter(|_| entries.next().is_none())
}
