//! What the manifests show of one ConfigMap or Secret.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use opengeni_config::Diagnostic;
use opengeni_config::input::Map;
use opengeni_config::input::codes::NOT_UTF8;
use opengeni_config::input::text::near_miss;
use opengeni_config::settings::Variable;
use opengeni_config::settings::codes::SWALLOWED_ASSIGNMENT;

use super::objects::Object;
use super::yaml::Yaml;
use crate::codes::{BROKEN_REFERENCE, INVALID_MANIFEST, UNRESOLVED_REFERENCE};
use crate::environment::{Identity, StoreKind, StoreName, Value, names};
use crate::source::Place;

#[derive(Clone)]
pub(super) struct Store<'a> {
    pub(super) name: StoreName,
    pub(super) entries: Rc<Map<&'a str, Written>>,
    /// How its other keys are produced, if it may have any.
    pub(super) unlisted: Option<Identity>,
    /// Whether the manifests leave any of its values to be produced elsewhere.
    pub(super) is_missing: bool,
    /// Why Kubernetes would not store these entries.
    pub(super) fault: Option<(Place, &'static str)>,
}

/// A value as a manifest has it.
#[derive(Clone)]
pub(super) struct Written {
    pub(super) value: Value,
    pub(super) place: Place,
    /// What is wrong with it, about no variable yet.
    pub(super) fault: Option<Diagnostic>,
}

impl<'a> Store<'a> {
    /// One of which the manifests say nothing.
    pub(super) fn missing(name: StoreName) -> Self {
        let unlisted = Some(Identity::of(&name));
        Self { name, entries: Rc::default(), unlisted, is_missing: true, fault: None }
    }

    pub(super) fn read(object: Object<'a>, kind: StoreKind) -> Self {
        let name = StoreName::new(kind, object.name);
        let mut store = Self { unlisted: None, is_missing: false, ..Self::missing(name) };
        let (fields, misplaced): (&[_], _) = match kind {
            StoreKind::Secret => {
                (&["data", "stringData"], "must have its values under `data` or `stringData`")
            }
            StoreKind::ConfigMap => (&["data"], "must have its values under `data`"),
        };
        for (field, node) in object.root.entries() {
            let is_stray =
                !fields.contains(&field) && near_miss(field, ["data", "stringData"]).is_some();
            if is_stray || (fields.contains(&field) && !node.is_map() && !node.is_null()) {
                store.fault = Some((object.place(node), misplaced));
            } else if field == "kind" && object.kind != kind.as_str() {
                store.fault = Some((object.place(node), "has a misspelt `kind`"));
            }
        }
        for &field in fields {
            for (key, node) in object.root.get(field).entries() {
                let mut written = Written::read(object, node);
                if kind == StoreKind::Secret && field == "data" {
                    written.decode(&store.name);
                }
                store.insert(key, written);
            }
        }
        store
    }

    pub(super) fn insert(&mut self, key: &'a str, mut written: Written) {
        // Such a key is often a whole `NAME=value`, so it must not become a name that is printed.
        if !names::is_key(key) {
            let predicate = "must have keys of letters, digits, `-`, `_` and `.`";
            self.fault = Some((written.place, predicate));
            return;
        }
        if written.value.text().is_some_and(names::has_pod_reference) {
            let predicate =
                format!("has a $(…) in {}, where Kubernetes expands nothing", self.name);
            let hint = "write the finished value, or move the variable to the container's `env`";
            let warning = Diagnostic::new(&UNRESOLVED_REFERENCE, [], predicate);
            written.fault.get_or_insert(warning.with_hint(hint));
        }
        self.is_missing |= written.value.as_unseen().is_some();
        Rc::make_mut(&mut self.entries).insert(key, written);
    }

    /// Adds what another object puts into the same store. Of a key that both have, either may win.
    pub(super) fn merge(mut self, other: &Self) -> Self {
        let entries = Rc::make_mut(&mut self.entries);
        for (&key, written) in &*other.entries {
            let mut written = written.clone();
            if let Some(earlier) = entries.get(key) {
                let both = Identity::of([earlier, &written].map(|it| it.value.identity()));
                written.value = Value::unseen("either of two objects", both);
            }
            entries.insert(key, written);
        }
        self.is_missing |= other.is_missing;
        self.unlisted = Identity::of_either(self.unlisted, other.unlisted);
        self.fault = self.fault.or(other.fault.clone());
        self
    }
}

impl Written {
    pub(super) fn new(value: Value, place: Place) -> Self {
        Self { value, place, fault: None }
    }

    pub(super) fn refused(fault: Diagnostic, place: Place) -> Self {
        Self { value: Value::Unreadable, place, fault: Some(fault) }
    }

    pub(super) fn read(object: Object<'_>, node: &Yaml) -> Self {
        let place = object.place(node);
        let Some(text) = node.string() else {
            let error = Diagnostic::new(&INVALID_MANIFEST, [], "is not a YAML string");
            let hint = "put the value in quotes, as Helm's `quote` does";
            return Self::refused(error.with_hint(hint), place);
        };
        let value = Value::encrypted(text).unwrap_or_else(|| Value::of(text));
        Self { value, place, fault: swallowed_entry(text) }
    }

    fn decode(&mut self, store: &StoreName) {
        let Some(text) = self.value.text() else { return };
        let Ok(bytes) = STANDARD.decode(text.replace(['\r', '\n'], "")) else {
            let predicate = format!("is not base64 in the `data` of {store}");
            self.fault = Some(Diagnostic::new(&BROKEN_REFERENCE, [], predicate));
            self.value = Value::Unreadable;
            return;
        };
        self.fault = match str::from_utf8(&bytes) {
            Ok(text) => swallowed_entry(text),
            Err(_) => Some(Diagnostic::new(&NOT_UTF8, [], "is not UTF-8 text")),
        };
        self.value = Value::of(&String::from_utf8_lossy(&bytes));
    }
}

/// Finds a `NAME: value` or `- name: NAME` that was indented into the text above it. YAML may have
/// folded the line end into a space.
fn swallowed_entry(text: &str) -> Option<Diagnostic> {
    let words = text.split_whitespace();
    let name = words.clone().zip(words.skip(1)).find_map(|(previous, word)| {
        let name = if previous == "name:" { word } else { word.strip_suffix(':')? };
        let is_secret = name.contains('_') && names::is_secret(name);
        (names::is_in_capitals(name) && (name.starts_with(names::PREFIX) || is_secret))
            .then_some(name)
    })?;
    let name = Variable::named(name).map_or("another variable", |setting| setting.name);
    let predicate = format!("has an assignment of {name} in its value");
    let hint = format!("indent {name} as far as the other variables, and no further");
    Some(Diagnostic::new(&SWALLOWED_ASSIGNMENT, [], predicate).with_hint(hint))
}
