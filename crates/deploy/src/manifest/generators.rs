//! The objects from which a controller makes a Secret. They do not show its values, but they do show
//! when those may change under the same name.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use opengeni_config::input::Map;

use super::namespaces::ByNamespace;
use super::objects::{Manifests, Object};
use super::yaml::Yaml;
use crate::origin::{Generator, StoreName};

/// By the name of the Secret that each makes.
pub(super) struct Generators<'a>(Map<&'a str, ByNamespace<'a, Arc<Generator>>>);

impl<'a> Generators<'a> {
    pub(super) fn of(manifests: &'a Manifests<'a>) -> Self {
        let mut generators = Map::<_, ByNamespace<'_, _>>::default();
        for object in manifests.objects() {
            if let Some((secret, generator)) = read(object) {
                generators
                    .entry(secret)
                    .or_default()
                    .insert(object.namespace(), Arc::new(generator));
            }
        }
        Self(generators)
    }

    pub(super) fn get(&self, name: &StoreName, namespace: Option<&'a str>) -> Arc<Generator> {
        let candidates = self.0.get(&*name.name).filter(|_| name.is_secret);
        candidates.and_then(|it| it.seen_from(namespace)).cloned().unwrap_or_default()
    }
}

fn read(object: Object<'_>) -> Option<(&str, Generator)> {
    let spec = object.root.at(&["spec"]);
    let (secret, shared, keys): (_, _, Vec<_>) = match object.kind()? {
        "ExternalSecret" => {
            let template =
                ["data", "templateFrom"].map(|key| spec.at(&["target", "template", key]));
            let mut shared = vec![spec.at(&["secretStoreRef"]), spec.at(&["dataFrom"])];
            // A template may build any key from any entry.
            if template.iter().any(|it| !it.is_null()) {
                shared.extend(template.into_iter().chain([spec.at(&["data"])]));
            }
            let entries = spec.at(&["data"]).items().iter();
            let keys = entries.filter_map(|entry| Some((entry.at(&["secretKey"]).text()?, entry)));
            (spec.at(&["target", "name"]).text().or(object.name())?, shared, keys.collect())
        }
        "SealedSecret" => {
            let keys = spec.at(&["encryptedData"]).entries().collect();
            (object.name()?, vec![spec.at(&["template", "data"])], keys)
        }
        _ => return None,
    };
    let by_key = keys.into_iter().map(|(key, node)| (key.to_owned(), digest(&[node]))).collect();
    Some((secret, Generator { shared: digest(&shared), by_key }))
}

/// It covers the content, and neither the layout nor the order of keys.
fn digest(nodes: &[&Yaml]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for node in nodes {
        let items: Vec<_> = node.items().iter().map(|item| digest(&[item])).collect();
        let entries: BTreeMap<_, _> =
            node.entries().map(|(key, it)| (key, digest(&[it]))).collect();
        (node.text(), items, entries).hash(&mut hasher);
    }
    hasher.finish()
}
