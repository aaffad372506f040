//! The entries of `envFrom` and `env`, held to the shapes that Kubernetes accepts.

use super::containers::Container;
use super::stores::Stores;
use super::yaml::Yaml;
use crate::origin::StoreName;

/// What a malformed entry must be, as the end of a sentence.
pub(super) type Expected = &'static str;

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
    /// A field, resource or file of the running pod, with the settings that say which.
    Pod(String),
}

impl<'a> Reference<'a> {
    fn read(node: &'a Yaml, is_secret: bool, keys: &[&str]) -> Option<Self> {
        let name = node.at(&["name"]).text().filter(|it| !it.is_empty() && node.has_only(keys))?;
        let is_optional = node.at(&["optional"]).text() == Some("true");
        Some(Self { store: StoreName { is_secret, name: name.into() }, is_optional, node })
    }
}

impl<'a> Import<'a> {
    pub(super) fn read(entry: &'a Yaml) -> Result<Self, Expected> {
        let Some((kind @ ("secretRef" | "configMapRef"), node)) = only_entry(entry, "prefix")
        else {
            return Err(
                "an `envFrom` entry must have one `configMapRef` or `secretRef`, and at most a `prefix` beside it",
            );
        };
        let reference = Reference::read(node, kind == "secretRef", &["name", "optional"])
            .ok_or("a source of `envFrom` must have a `name`, and at most `optional` beside it")?;
        Ok(Self { reference, prefix: entry.at(&["prefix"]).text().unwrap_or_default() })
    }
}

impl<'a> Definition<'a> {
    pub(super) fn read(entry: &'a Yaml) -> Result<Self, Expected> {
        let (value, from) = (entry.at(&["value"]), entry.at(&["valueFrom"]));
        let has_both = !from.is_null() && value.string() != Some("");
        if has_both || !entry.has_only(&["name", "value", "valueFrom"]) {
            return Err("must have either a `value` or a `valueFrom`, and no other key");
        }
        if from.is_null() {
            return Ok(Self::Value(value));
        }
        match only_entry(from, "") {
            Some((kind @ ("secretKeyRef" | "configMapKeyRef"), node)) => {
                let reference =
                    Reference::read(node, kind == "secretKeyRef", &["name", "key", "optional"]);
                let (reference, key) = reference
                    .zip(node.at(&["key"]).text())
                    .ok_or("must refer to its source by `name` and `key`, with at most `optional` beside them")?;
                Ok(Self::Key(reference, key))
            }
            Some((kind @ ("fieldRef" | "resourceFieldRef" | "fileKeyRef"), node)) => {
                let settings: Vec<_> = node.entries().map(|(key, it)| (key, it.text())).collect();
                Ok(Self::Pod(format!("{kind} {settings:?}")))
            }
            _ => Err(
                "must have one `secretKeyRef`, `configMapKeyRef`, `fieldRef` or `resourceFieldRef` in its `valueFrom`",
            ),
        }
    }
}

/// The one entry of a map that has a value, apart from the key `ignored`.
fn only_entry<'a>(map: &'a Yaml, ignored: &str) -> Option<(&'a str, &'a Yaml)> {
    let mut entries = map.entries().filter(|(key, value)| *key != ignored && !value.is_null());
    entries.next().filter(|_| entries.next().is_none())
}

/// The position in `envFrom` of the Secret that env files stand in for: the first that is missing,
/// though one that is optional or has a prefix is less likely to be meant.
pub(super) fn missing_secret<'a>(container: &Container<'a>, stores: &Stores<'a>) -> Option<usize> {
    let imports = container.spec.at(&["envFrom"]).items().iter().map(Import::read).enumerate();
    let missing = imports.filter_map(|(index, import)| {
        let Import { reference: Reference { store, is_optional, .. }, prefix } = import.ok()?;
        let is_missing =
            store.is_secret && stores.get(&store, container.object.namespace()).is_none();
        let is_foreign = !"OPENGENI_".starts_with(prefix);
        is_missing.then_some((is_foreign, is_optional, index))
    });
    missing.min().map(|(.., index)| index)
}
