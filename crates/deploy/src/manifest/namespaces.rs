//! Things of one name, of which a pod sees the one in its own namespace.

use opengeni_config::input::Map;

pub(super) struct ByNamespace<'a, T>(Map<Option<&'a str>, T>);

impl<T> Default for ByNamespace<'_, T> {
    fn default() -> Self {
        Self(Map::default())
    }
}

impl<'a, T> ByNamespace<'a, T> {
    pub(super) fn insert(&mut self, namespace: Option<&'a str>, item: T) {
        self.0.insert(namespace, item);
    }

    pub(super) fn get_mut(&mut self, namespace: Option<&'a str>) -> Option<&mut T> {
        self.0.get_mut(&namespace)
    }

    /// `helm template` leaves most namespaces out, so failing its own, a missing one matches any.
    pub(super) fn seen_from(&self, namespace: Option<&'a str>) -> Option<&T> {
        self.0.get(&namespace).or_else(|| match namespace {
            Some(_) => self.0.get(&None),
            None => self.0.get(&Some("default")).or(self.0.last().map(|(_, item)| item)),
        })
    }
}
