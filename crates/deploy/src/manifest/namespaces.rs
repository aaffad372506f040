//! Things of one name, of which a pod sees the one in its own namespace.

use std::hash::Hash;

use opengeni_config::input::Map;

pub(super) struct Namespaced<'a, K, T>(Map<K, Map<Option<&'a str>, T>>);

impl<'a, K: Hash + Eq, T> Namespaced<'a, K, T> {
    pub(super) fn new() -> Self {
        Self(Map::default())
    }

    /// All that have `name`, by their namespace.
    pub(super) fn namesakes(&mut self, name: K) -> &mut Map<Option<&'a str>, T> {
        self.0.entry(name).or_default()
    }

    /// `helm template` leaves most namespaces out, so failing its own, a missing one matches any.
    pub(super) fn get(&self, name: &K, namespace: Option<&'a str>) -> Option<&T> {
        let namesakes = self.0.get(name)?;
        namesakes.get(&namespace).or_else(|| match namespace {
            Some(_) => namesakes.get(&None),
            None => namesakes.get(&Some("default")).or(namesakes.values().next_back()),
        })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &K> + Clone {
        self.0.keys()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.values().flat_map(Map::values)
    }
}
