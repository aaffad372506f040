//! Finds the ConfigMap or Secret that a pod means by a name.

use opengeni_config::input::text::near_miss;

use super::namespaces::Namespaced;
use super::objects::Objects;
use super::producers;
use super::store::Store;
use crate::environment::{StoreKind, StoreName};

/// Past this, looking for a name that was meant would cost more than it is worth.
const MAX_SUGGESTED_FROM: usize = 100;

pub(super) struct Stores<'a> {
    pub(super) named: Namespaced<'a, StoreName, Store<'a>>,
    /// The keys of the objects whose name SOPS encrypted. Any missing store may be one of those.
    nameless: Store<'a>,
}

impl<'a> Stores<'a> {
    pub(super) fn of(objects: &Objects<'a>) -> Self {
        let mut named = Namespaced::new();
        for &object in objects.current.values() {
            for mut store in producers::read(object, objects) {
                let namesakes = named.namesakes(store.name.clone());
                if let Some(earlier) = namesakes.swap_remove(&object.namespace) {
                    store = Store::merge(earlier, &store);
                }
                namesakes.insert(object.namespace, store);
            }
        }

        let mut nameless = Store::missing(StoreName::new(StoreKind::Secret, ""));
        for &object in objects.current.values() {
            if object.is_encrypted() {
                nameless = nameless.merge(&Store::read(object, StoreKind::Secret));
            }
            // Without this, a store whose kind is misspelt would pass for one that is kept elsewhere.
            let meant = near_miss(object.kind, ["ConfigMap", "Secret"]);
            let Some(Ok(kind)) = meant.map(str::parse) else { continue };
            let mut store = Store::read(object, kind);
            let namesakes = named.namesakes(store.name.clone());
            // One that has an owner is from a cluster, and so is what its producer has made.
            if let Some(produced) = namesakes.get(&object.namespace)
                && object.owners().is_empty()
            {
                let keeps_other_keys = produced.unlisted.is_some();
                store = if keeps_other_keys { store.merge(produced) } else { produced.clone() };
            }
            namesakes.insert(object.namespace, store);
        }
        Self { named, nameless }
    }

    pub(super) fn get(&self, name: &StoreName, namespace: Option<&'a str>) -> Store<'a> {
        match self.named.get(name, namespace) {
            Some(store) => store.clone(),
            None => {
                Store { entries: self.nameless.entries.clone(), ..Store::missing(name.clone()) }
            }
        }
    }

    /// What may have been meant by a name that a pod cannot see.
    pub(super) fn suggest(&self, name: &StoreName, namespace: Option<&'a str>) -> Option<String> {
        if self.named.get(name, namespace).is_some() {
            return None;
        }
        if self.named.get(name, None).is_some() {
            return Some("the manifest has one of that name in another namespace".to_owned());
        }
        let mut others = self.named.names().take(MAX_SUGGESTED_FROM);
        let meant = near_miss(&name.name, others.clone().map(|it| &*it.name))?;
        others.find(|it| *it.name == *meant).map(|it| format!("did you mean {it}?"))
    }
}
