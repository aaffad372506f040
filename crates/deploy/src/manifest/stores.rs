//! Finds the ConfigMap or Secret that a pod means by a name.

use std::rc::Rc;

use opengeni_config::input::Map;
use opengeni_config::input::text::{near_miss, quote};

use super::namespaces::ByNamespace;
use super::objects::Objects;
use super::producers;
use super::store::Store;
use crate::environment::{StoreKind, StoreName};

/// Past this, looking for a name that was meant would cost more than it is worth.
const MAX_SUGGESTED_FROM: usize = 100;

pub(super) struct Stores<'a>(Map<StoreName, ByNamespace<'a, Rc<Store<'a>>>>);

impl<'a> Stores<'a> {
    pub(super) fn of(objects: &'a Objects) -> Self {
        let mut stores = Map::<_, ByNamespace<'_, _>>::default();
        for object in objects.iter() {
            // Without this, a store whose kind is misspelt would pass for one that is kept elsewhere.
            let Some(meant) = near_miss(&object.kind, ["ConfigMap", "Secret"]) else { continue };
            let kind = if meant == "Secret" { StoreKind::Secret } else { StoreKind::ConfigMap };
            let name = StoreName { kind, name: object.name().into() };
            let mut store = Store::read(object, &name);
            if object.kind != meant {
                let place = object.place(object.root.at(&["kind"]));
                store.fault = Some((place, "has a misspelt `kind`"));
            }
            stores.entry(name).or_default().insert(object.namespace(), Rc::new(store));
        }
        for object in objects.iter() {
            for (name, produced) in producers::read(object, objects) {
                let namesakes = stores.entry(name).or_default();
                match namesakes.get_mut(object.namespace()) {
                    Some(store) => Rc::make_mut(store).merge(produced),
                    None => namesakes.insert(object.namespace(), Rc::new(produced)),
                }
            }
        }
        Self(stores)
    }

    pub(super) fn get(&self, name: &StoreName, namespace: Option<&'a str>) -> Rc<Store<'a>> {
        let found = self.0.get(name).and_then(|stores| stores.seen_from(namespace));
        found.map_or_else(|| Rc::new(Store::missing(name)), Rc::clone)
    }

    /// What may have been meant by a name that a pod cannot see.
    pub(super) fn suggest(&self, name: &StoreName, namespace: Option<&'a str>) -> Option<String> {
        if let Some(stores) = self.0.get(name) {
            let hint = "the manifest has one of that name in another namespace";
            return stores.seen_from(namespace).is_none().then(|| hint.to_owned());
        }
        let others = self.0.keys().take(MAX_SUGGESTED_FROM);
        if let Some(other_kind) = others.clone().find(|it| it.name == name.name) {
            return Some(format!("did you mean {other_kind}?"));
        }
        let meant =
            near_miss(&name.name, others.filter(|it| it.kind == name.kind).map(|it| &*it.name))?;
        Some(format!("did you mean {}?", quote(meant)))
    }
}
