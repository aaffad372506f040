//! The objects from which a controller makes a Secret. They do not show its values, but most list
//! its keys, and they show when a value may change under the same name.

use super::objects::{Object, Objects};
use super::store::{Store, Written};
use super::yaml::Yaml;
use crate::environment::{Identity, StoreKind, StoreName, Value, names};

/// The Secrets that `object` makes, if any.
pub(super) fn read<'a>(object: &'a Object, objects: &Objects) -> Vec<(StoreName, Store<'a>)> {
    let spec = object.root.at(&["spec"]);
    match object.kind.as_str() {
        "ExternalSecret" => {
            let name = spec.at(&["target", "name"]).text().filter(|it| !it.is_empty());
            let mut secret = Secret::new(object, name.unwrap_or(object.name()));
            secret.read_external(spec, objects);
            vec![(secret.name, secret.store)]
        }
        "SealedSecret" => {
            let mut secret = Secret::new(object, object.name());
            secret.read_sealed(spec);
            vec![(secret.name, secret.store)]
        }
        // Each further controller names its Secret in a way of its own, so any name may be that.
        kind if is_other_producer(kind) && !spec.is_null() => {
            let texts = spec.descendants().filter_map(Yaml::text).chain([object.name()]);
            let secrets = texts.filter(|it| names::suits_kubernetes(it)).map(|name| {
                let mut secret = Secret::new(object, name);
                secret.store.unlisted = Some(Identity::of((name, object.spec_identity())));
                (secret.name, secret.store)
            });
            secrets.collect()
        }
        _ => Vec::new(),
    }
}

fn is_other_producer(kind: &str) -> bool {
    (kind.ends_with("Secret") && kind != "PushSecret")
        || ["SecretProviderClass", "OnePasswordItem"].contains(&kind)
}

struct Secret<'a> {
    object: &'a Object,
    name: StoreName,
    store: Store<'a>,
}

impl<'a> Secret<'a> {
    fn new(object: &'a Object, name: &str) -> Self {
        let name = StoreName { kind: StoreKind::Secret, name: name.into() };
        Self { object, name, store: Store { is_missing: true, ..Store::default() } }
    }

    fn read_external(&mut self, spec: &'a Yaml, objects: &Objects) {
        let vault_ref = spec.at(&["secretStoreRef"]);
        let kind = vault_ref.at(&["kind"]).text().unwrap_or("SecretStore");
        let vault = objects.get(kind, self.object.namespace(), vault_ref.field("name"));
        let vault = Identity::of((kind, vault_ref.field("name"), vault.map(Object::spec_identity)));

        let [data, data_from] = ["data", "dataFrom"].map(|key| spec.at(&[key]));
        let template = spec.at(&["target", "template"]);
        let has_hidden_template = !template.at(&["templateFrom"]).items().is_empty();
        let has_template = has_hidden_template || template.at(&["data"]).entries().next().is_some();
        // A template may build any key from any entry.
        let everything = Identity::of((
            vault,
            [data, data_from].map(Yaml::identity),
            template.field("engineVersion"),
        ));

        if has_hidden_template {
            let parts = ["templateFrom", "mergePolicy"].map(|key| template.at(&[key]).identity());
            self.store.unlisted = Some(Identity::of((everything, parts)));
        } else if !has_template || template.field("mergePolicy") == "Merge" {
            for entry in data.items() {
                let source = ["remoteRef", "sourceRef"].map(|key| entry.at(&[key]).identity());
                self.list(entry.field("secretKey"), entry, Identity::of((vault, source)));
            }
            let is_open = !data_from.items().is_empty();
            self.store.unlisted = is_open.then(|| Identity::of((vault, data_from.identity())));
        }
        self.read_template(template, everything);

        match spec.at(&["target"]).field("creationPolicy") {
            "Merge" => self.store.merge(Store::missing(&self.name)),
            "None" => self.store = Store::missing(&self.name),
            _ => {}
        }
    }

    fn read_sealed(&mut self, spec: &'a Yaml) {
        let encrypted = spec.at(&["encryptedData"]);
        for (key, ciphertext) in encrypted.entries() {
            self.list(key, ciphertext, ciphertext.identity());
        }
        self.read_template(spec.at(&["template"]), encrypted.identity());
        let annotations = self.object.root.at(&["metadata", "annotations"]);
        if annotations.field("sealedsecrets.bitnami.com/patch") == "true" {
            self.store.merge(Store::missing(&self.name));
        }
    }

    fn read_template(&mut self, template: &'a Yaml, inputs: Identity) {
        for (key, node) in template.at(&["data"]).entries() {
            if node.text().is_some_and(|text| text.contains("{{")) {
                self.list(key, node, Identity::of((inputs, node.text())));
            } else {
                self.store.entries.insert(key, Written::read(self.object, node));
            }
        }
    }

    fn list(&mut self, key: &'a str, node: &Yaml, identity: Identity) {
        let written = Written::new(Value::unseen(&self.name, identity), self.object.place(node));
        self.store.entries.insert(key, written);
    }
}
