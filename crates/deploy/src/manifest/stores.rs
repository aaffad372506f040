//! The ConfigMaps and Secrets, each decoded once.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use opengeni_config::input::Map;
use opengeni_config::input::text::{near_miss, quote};

use super::namespaces::ByNamespace;
use super::objects::{Manifests, Object};
use super::yaml::Yaml;
use crate::origin::{StoreName, has_pod_reference};
use crate::source::Place;

/// Past this, looking for a name that was meant would cost more than it is worth.
const MAX_SUGGESTED_FROM: usize = 100;

pub(super) struct Stores<'a>(Map<StoreName, ByNamespace<'a, Store<'a>>>);

pub(super) struct Store<'a> {
    pub(super) entries: Map<&'a str, Stored>,
    /// Why Kubernetes would not store these entries.
    pub(super) fault: Option<(Place, &'static str)>,
}

pub(super) struct Stored {
    pub(super) text: Result<Arc<str>, Undecodable>,
    pub(super) place: Place,
    /// Whether it has a `$(NAME)`, which nothing will expand.
    pub(super) has_reference: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Undecodable {
    NotAString,
    NotBase64,
    NotUtf8,
}

impl<'a> Stores<'a> {
    pub(super) fn of(manifests: &'a Manifests<'a>) -> Self {
        let mut stores = Map::<_, ByNamespace<'_, _>>::default();
        for object in manifests.objects() {
            // Without this, a store whose kind is misspelt would pass for one that is kept elsewhere.
            let Some(kind) = object.kind().and_then(|it| near_miss(it, ["ConfigMap", "Secret"]))
            else {
                continue;
            };
            let (is_secret, name) = (kind == "Secret", object.name().unwrap_or_default().into());
            let mut store = Store::of(object, is_secret);
            if object.kind() != Some(kind) {
                store.fault =
                    Some((object.place(object.root.at(&["kind"])), "has a misspelt `kind`"));
            }
            stores
                .entry(StoreName { is_secret, name })
                .or_default()
                .insert(object.namespace(), store);
        }
        Self(stores)
    }

    pub(super) fn get(&self, name: &StoreName, namespace: Option<&'a str>) -> Option<&Store<'a>> {
        self.0.get(name)?.seen_from(namespace)
    }

    /// What may have been meant by a name that a pod cannot see.
    pub(super) fn suggest(&self, name: &StoreName) -> Option<String> {
        let other_kind = StoreName { is_secret: !name.is_secret, ..name.clone() };
        if self.0.contains_key(name) {
            return Some("the manifest has one of that name in another namespace".to_owned());
        }
        if self.0.contains_key(&other_kind) {
            return Some(format!("did you mean {other_kind}?"));
        }
        let same_kind =
            self.0.keys().take(MAX_SUGGESTED_FROM).filter(|it| it.is_secret == name.is_secret);
        let meant = near_miss(&name.name, same_kind.map(|it| &*it.name))?;
        Some(format!("did you mean {}?", quote(meant)))
    }
}

impl<'a> Store<'a> {
    fn of(object: Object<'a>, is_secret: bool) -> Self {
        let fields: &[_] = if is_secret { &["data", "stringData"] } else { &["data"] };
        let entries = fields.iter().flat_map(|&field| {
            object.root.at(&[field]).entries().map(move |(key, node)| {
                let text = decode(node, is_secret && field == "data");
                let has_reference = text.as_deref().is_ok_and(has_pod_reference);
                (key, Stored { text, place: object.place(node), has_reference })
            })
        });
        let is_stray =
            |key| !fields.contains(&key) && near_miss(key, ["data", "stringData"]).is_some();
        let predicate = if is_secret {
            "must have its values under `data` or `stringData`"
        } else {
            "must have its values under `data`"
        };
        let stray = object.root.entries().find(|(key, _)| is_stray(key));
        Self {
            entries: entries.collect(),
            fault: stray.map(|(_, node)| (object.place(node), predicate)),
        }
    }
}

fn decode(node: &Yaml, is_base64: bool) -> Result<Arc<str>, Undecodable> {
    let text = node.string().ok_or(Undecodable::NotAString)?;
    if !is_base64 {
        return Ok(text.into());
    }
    let bytes =
        STANDARD.decode(text.replace(['\r', '\n'], "")).map_err(|_| Undecodable::NotBase64)?;
    String::from_utf8(bytes).map(Arc::from).map_err(|_| Undecodable::NotUtf8)
}
