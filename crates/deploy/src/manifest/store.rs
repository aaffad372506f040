//! What the manifests show of one ConfigMap or Secret.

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

#[derive(Clone, Default)]
pub(super) struct Store<'a> {
    pub(super) entries: Map<&'a str, Written>,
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
    pub(super) fn missing(name: &StoreName) -> Self {
        Self { unlisted: Some(Identity::of(name)), is_missing: true, ..Self::default() }
    }

    pub(super) fn read(object: &'a Object, name: &StoreName) -> Self {
        let (fields, misplaced): (&[_], _) = match name.kind {
            StoreKind::Secret => {
                (&["data", "stringData"], "must have its values under `data` or `stringData`")
            }
            StoreKind::ConfigMap => (&["data"], "must have its values under `data`"),
        };
        let mut store = Self::default();
        for (field, node) in object.root.entries() {
            let is_stray =
                !fields.contains(&field) && near_miss(field, ["data", "stringData"]).is_some();
            if is_stray || (fields.contains(&field) && !node.is_map() && !node.is_null()) {
                store.fault = Some((object.place(node), misplaced));
            }
        }
        for &field in fields {
            let is_base64 = name.kind == StoreKind::Secret && field == "data";
            for (key, node) in object.root.at(&[field]).entries() {
                let mut written = Written::read(object, node);
                if let Some(encrypted) = node.text().and_then(Value::encrypted) {
                    (written.value, store.is_missing) = (encrypted, true);
                } else if is_base64 {
                    written.decode(name);
                }
                if written.value.text().is_some_and(names::has_pod_reference) {
                    let predicate =
                        format!("has a $(…) in {name}, where Kubernetes expands nothing");
                    let hint =
                        "write the finished value, or move the variable to the container's `env`";
                    let warning = Diagnostic::new(&UNRESOLVED_REFERENCE, [], predicate);
                    written.fault.get_or_insert(warning.with_hint(hint));
                }
                store.entries.insert(key, written);
            }
        }
        store
    }

    /// Adds what another object puts into the same Secret.
    pub(super) fn merge(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.is_missing |= other.is_missing;
        self.unlisted = match (self.unlisted, other.unlisted) {
            (Some(first), Some(second)) => Some(Identity::of([first, second])),
            (first, second) => first.or(second),
        };
    }
}

impl Written {
    pub(super) fn new(value: Value, place: Place) -> Self {
        Self { value, place, fault: None }
    }

    pub(super) fn refused(fault: Diagnostic, place: Place) -> Self {
        Self { value: Value::Unreadable, place, fault: Some(fault) }
    }

    pub(super) fn read(object: &Object, node: &Yaml) -> Self {
        let place = object.place(node);
        let Some(text) = node.string() else {
            let error = Diagnostic::new(&INVALID_MANIFEST, [], "is not a YAML string");
            let hint = "put the value in quotes, as Helm's `quote` does";
            return Self::refused(error.with_hint(hint), place);
        };
        Self { value: Value::of(text), place, fault: swallowed_entry(text) }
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
