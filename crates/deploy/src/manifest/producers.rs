//! The objects from which a controller makes a Secret. They do not show its values, but most list
//! its keys, and they show when a value may change under the same name.

use std::collections::BTreeMap;

use super::objects::{Object, Objects};
use super::store::{Store, Written};
use super::yaml::Yaml;
use crate::environment::{Identity, StoreKind, StoreName, Value, names};

/// What a cluster fills into an `ExternalSecret`, and so changes nothing.
const DEFAULTS: [(&str, &str); 6] = [
    ("conversionStrategy", "Default"),
    ("decodingStrategy", "None"),
    ("engineVersion", "v2"),
    ("kind", "SecretStore"),
    ("metadataPolicy", "None"),
    ("nullBytePolicy", "Ignore"),
];

const OTHER_PRODUCERS: [&str; 2] = ["SecretProviderClass", "OnePasswordItem"];

/// The stores that `object` makes, if any.
pub(super) fn read<'a>(object: Object<'a>, objects: &Objects<'a>) -> Vec<Store<'a>> {
    let spec = object.root.get("spec");
    match object.kind {
        "ExternalSecret" => vec![external(object, objects)],
        "SealedSecret" => vec![sealed(object)],
        "PushSecret" | "ClusterPushSecret" => Vec::new(),
        _ if spec.is_null() => Vec::new(),
        // Each further controller names its Secret in a way of its own, so any name may be that.
        kind if kind.ends_with("Secret") || OTHER_PRODUCERS.contains(&kind) => {
            let texts = spec.descendants().filter_map(Yaml::text).chain([object.name]);
            let secret = |name| Store {
                unlisted: Some(Identity::of((name, spec.identity))),
                ..Store::missing(StoreName::new(StoreKind::Secret, name))
            };
            texts.filter(|it| names::suits_kubernetes(it)).map(secret).collect()
        }
        _ => Vec::new(),
    }
}

/// Follows `ApplyTemplate` in the controller of External Secrets.
fn external<'a>(object: Object<'a>, objects: &Objects<'a>) -> Store<'a> {
    let spec = object.root.get("spec");
    let [target, data, data_from] = ["target", "data", "dataFrom"].map(|key| spec.get(key));
    let kind = target.get("manifest").field("kind").parse().unwrap_or(StoreKind::Secret);
    let name = target.get("name").non_empty().unwrap_or(object.name);
    let mut store = Store::missing(StoreName::new(kind, name));
    let earlier_keys = match target.field("creationPolicy") {
        "None" => return store,
        "Merge" | "CreateOrMerge" => store.unlisted,
        _ => None,
    };

    let fields = |node, keys: &[&str]| identity(node, keys, object, objects);
    let vault = fields(spec, &["secretStoreRef"]);
    let template = target.get("template");
    let has_template_from = !template.get("templateFrom").items().is_empty();
    let has_template = has_template_from || template.get("data").entries().next().is_some();
    // A template may build any key from any entry, and `templateFrom` does not say which keys.
    let template_from = fields(template, &["templateFrom", "engineVersion"]);
    let everything = Identity::of((vault, fields(spec, &["data", "dataFrom"]), template_from));
    let keeps_fetched = !has_template || template.field("mergePolicy") == "Merge";

    for entry in data.items().iter().filter(|_| keeps_fetched) {
        let own = fields(entry, &["remoteRef", "sourceRef"]);
        let identity = Identity::of((vault, own, has_template_from.then_some(everything)));
        store.insert(entry.field("secretKey"), unseen(&store, identity, object, entry));
    }
    read_template(&mut store, object, template, everything);

    let further_keys = if has_template_from {
        Some(Identity::of((everything, keeps_fetched)))
    } else {
        let is_open = keeps_fetched && !data_from.items().is_empty();
        is_open.then(|| Identity::of((vault, fields(spec, &["dataFrom"]))))
    };
    store.unlisted = Identity::of_either(further_keys, earlier_keys);
    store
}

/// Covers a part of an `ExternalSecret`, and the objects of the manifests that the part refers to.
/// If there are `keys`, it covers only those of `node`.
fn identity<'a>(
    node: &'a Yaml,
    keys: &[&str],
    object: Object<'a>,
    objects: &Objects<'a>,
) -> Identity {
    let items: Vec<_> = node.items().iter().map(|it| identity(it, &[], object, objects)).collect();
    let mut entries = BTreeMap::new();
    for (key, value) in node.entries().filter(|(key, _)| keys.is_empty() || keys.contains(key)) {
        let kind = match key {
            "secretStoreRef" | "storeRef" | "generatorRef" => {
                value.get("kind").text().unwrap_or("SecretStore")
            }
            "configMap" => "ConfigMap",
            "secret" => "Secret",
            _ if DEFAULTS.contains(&(key, node.field(key))) => continue,
            _ => "",
        };
        let referent = objects.current.get(&[kind, value.field("name")], object.namespace);
        let content =
            referent.map(|it| ["spec", "data", "stringData"].map(|key| it.root.get(key).identity));
        entries.insert(key, (identity(value, &[], object, objects), content));
    }
    Identity::of((node.text(), items, entries))
}

/// Follows `Unseal` in the controller of Sealed Secrets.
fn sealed(object: Object<'_>) -> Store<'_> {
    let spec = object.root.get("spec");
    let [encrypted, template, whole] =
        ["encryptedData", "template", "data"].map(|key| spec.get(key));
    let mut store = Store::missing(StoreName::new(StoreKind::Secret, object.name));
    for (key, ciphertext) in encrypted.entries() {
        store.insert(key, unseen(&store, ciphertext.identity, object, ciphertext));
    }
    read_template(&mut store, object, template, encrypted.identity);

    let patches = [object.root, template].iter().any(|it| {
        it.get("metadata").get("annotations").field("sealedsecrets.bitnami.com/patch") == "true"
    });
    // The first format sealed the whole Secret, with its keys.
    let sealed_keys = (!whole.is_null()).then_some(whole.identity);
    store.unlisted = Identity::of_either(sealed_keys, store.unlisted.filter(|_| patches));
    store
}

fn read_template<'a>(
    store: &mut Store<'a>,
    object: Object<'a>,
    template: &'a Yaml,
    inputs: Identity,
) {
    for (key, node) in template.get("data").entries() {
        let written = if node.text().is_some_and(|text| text.contains("{{")) {
            unseen(store, Identity::of((inputs, node.identity)), object, node)
        } else {
            Written::read(object, node)
        };
        store.insert(key, written);
    }
}

fn unseen(store: &Store<'_>, identity: Identity, object: Object<'_>, node: &Yaml) -> Written {
    Written::new(Value::unseen(&store.name, identity), object.place(node))
}
