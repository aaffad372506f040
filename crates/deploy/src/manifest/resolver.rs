//! Builds a container's environment as the kubelet does: each `envFrom` in turn, then each `env`.

use opengeni_config::Diagnostic;
use opengeni_config::input::codes::{NOT_UTF8, TOO_LARGE};
use opengeni_config::input::text::is_identifier;
use opengeni_config::input::{Code, MAX_VALUE_BYTES};
use opengeni_config::settings::Variable;

use super::objects::{Container, Manifest, Store, Stored, Stores};
use super::yaml::Yaml;
use crate::codes::{BROKEN_REFERENCE, INVALID_MANIFEST, UNKNOWN_VALUE, UNRESOLVED_REFERENCE};
use crate::environment::{Environment, Layer, Origin, StoreName};
use crate::error::InputError;
use crate::findings::Findings;

/// What a variable costs beyond its text, so that importing many empty ones is bounded too.
const ENTRY_BYTES: usize = 128;

pub(super) struct Resolver<'a> {
    pub(super) manifest: &'a Manifest,
    pub(super) stores: &'a Stores<'a>,
    pub(super) container: &'a Container<'a>,
    pub(super) layers: &'a [Layer],
    pub(super) environment: Environment,
    pub(super) findings: &'a mut Findings,
    /// How many more bytes references may stand for, over all workloads.
    pub(super) budget: &'a mut usize,
}

impl<'a> Resolver<'a> {
    /// `before` and `after` are env files that lie under and over the manifest.
    pub(super) fn resolve(
        mut self,
        before: &[Layer],
        after: &[Layer],
    ) -> Result<Environment, InputError> {
        let [imports, entries] = ["envFrom", "env"].map(|key| {
            let list = self.container.spec.at(&[key]);
            if list.entries().next().is_some() {
                self.flag(&INVALID_MANIFEST, None, list, format!("`{key}` is a map, not a list"));
            }
            list.items()
        });
        let stand_in =
            missing_secret(self.container, self.stores).filter(|_| !self.layers.is_empty());

        self.environment.add_layers(before, self.findings);
        for (index, import) in imports.iter().enumerate() {
            self.import(import, stand_in == Some(index))?;
        }
        for entry in entries {
            self.define(entry)?;
        }
        self.environment.add_layers(after, self.findings);

        for note in Variable::all().filter_map(|it| self.environment.note_if_unknown(it.name)) {
            self.environment.flag(note, self.findings);
        }
        Ok(self.environment)
    }

    fn store(&self, name: &StoreName) -> Option<&'a Store<'a>> {
        self.stores.get(name, self.container.namespace)
    }

    fn import(&mut self, import: &Yaml, has_stand_in: bool) -> Result<(), InputError> {
        let Some((name, node)) = reference(import, ["secretRef", "configMapRef"]) else {
            return Ok(());
        };
        let prefix = import.at(&["prefix"]).text().unwrap_or_default();
        if let Some(store) = self.store(&name) {
            for (key, stored) in store {
                self.take(&format!("{prefix}{key}"), stored, &name)?;
            }
        } else if has_stand_in {
            for (key, (value, origin)) in
                self.layers.iter().flat_map(|layer| layer.entries(Some(&name)))
            {
                self.environment.set(&format!("{prefix}{key}"), value, origin, self.findings);
            }
        } else {
            self.environment.add_unseen_source(&name);
            self.flag(
                &UNKNOWN_VALUE,
                None,
                node,
                format!("{name} is not in the manifest, so what it sets is unknown"),
            );
        }
        Ok(())
    }

    fn define(&mut self, entry: &Yaml) -> Result<(), InputError> {
        let (variable, from) = (entry.at(&["name"]).text(), entry.at(&["valueFrom"]));
        let has_stray_key =
            entry.entries().any(|(key, _)| !matches!(key, "name" | "value" | "valueFrom"));
        let has_both =
            !from.is_null() && entry.at(&["value"]).text().is_some_and(|it| !it.is_empty());
        let Some(variable) = variable.filter(|_| !has_stray_key && !has_both) else {
            let predicate =
                "an `env` entry must have a `name`, and only a `value` or a `valueFrom`";
            self.flag(&INVALID_MANIFEST, None, entry, predicate.to_owned());
            return Ok(());
        };
        if from.is_null() {
            return self.expand(variable, entry);
        }
        let Some((name, node)) = reference(from, ["secretKeyRef", "configMapKeyRef"]) else {
            self.environment.set_unknown(variable, "the running pod".to_owned());
            return Ok(());
        };
        let key = node.at(&["key"]).text().unwrap_or_default();
        match self.store(&name).map(|store| store.get(key)) {
            Some(Some(stored)) => self.take(variable, stored, &name)?,
            Some(None) if node.at(&["optional"]).text() == Some("true") => {}
            Some(None) => self.flag(
                &BROKEN_REFERENCE,
                Some(variable),
                node,
                format!("refers to a key that {name} lacks"),
            ),
            None => {
                let stand_in =
                    |key| self.layers.iter().rev().find_map(|layer| layer.get(key, Some(&name)));
                match stand_in(key).or_else(|| stand_in(variable)) {
                    Some((value, origin)) => {
                        self.environment.set(variable, value, origin, self.findings)
                    }
                    None => self.environment.set_unknown(variable, name.to_string()),
                }
            }
        }
        Ok(())
    }

    fn take(
        &mut self,
        variable: &str,
        stored: &Stored<'_>,
        store: &StoreName,
    ) -> Result<(), InputError> {
        let Some(bytes) = stored.bytes() else {
            self.flag(
                &BROKEN_REFERENCE,
                Some(variable),
                stored.node,
                format!("is not base64 in the `data` of {store}"),
            );
            return Ok(());
        };
        self.spend(ENTRY_BYTES + variable.len() + bytes.len())?;
        match str::from_utf8(&bytes) {
            Ok(value) => self.set(variable, value, stored.node, Some(store), false),
            Err(_) if Variable::named(variable).is_none() => {}
            Err(_) => {
                self.flag(&NOT_UTF8, Some(variable), stored.node, "is not UTF-8 text".to_owned())
            }
        }
        Ok(())
    }

    /// Sets `variable` to the entry's `value`, with each `$(NAME)` replaced and `$$` read as `$`.
    fn expand(&mut self, variable: &str, entry: &Yaml) -> Result<(), InputError> {
        let node = Some(entry.at(&["value"])).filter(|value| !value.is_null());
        let mut rest = node.and_then(Yaml::text).unwrap_or_default();
        let node = node.unwrap_or(entry.at(&["name"]));
        let (mut value, mut embeds_secret, mut is_unresolved) = (String::new(), false, false);
        while let Some((before, after)) = rest.split_once('$') {
            value.push_str(before);
            let Some((name, after)) = split_reference(after) else {
                value.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            rest = after;
            let unseen = self.environment.may_supply(name);
            if let Some(supplier) = self.environment.supplier(name).or(unseen).map(str::to_owned) {
                self.environment.set_unknown(variable, supplier);
                return Ok(());
            }
            let found = self.environment.env.get(name);
            is_unresolved |= found.is_none();
            embeds_secret |= found.is_some() && self.environment.is_sensitive(name);
            value.push_str(&found.map_or_else(|| format!("$({name})"), str::to_owned));
            if value.len() > MAX_VALUE_BYTES {
                self.flag(
                    &TOO_LARGE,
                    Some(variable),
                    node,
                    "expands to more than 16 MiB".to_owned(),
                );
                return self.spend(value.len());
            }
        }
        self.spend(value.len())?;
        if is_unresolved {
            self.flag(
                &UNRESOLVED_REFERENCE,
                Some(variable),
                node,
                "refers with $(…) to a name that is not set before it".to_owned(),
            );
        }
        self.set(variable, &(value + rest), node, None, embeds_secret);
        Ok(())
    }

    fn set(
        &mut self,
        variable: &str,
        value: &str,
        node: &Yaml,
        store: Option<&StoreName>,
        embeds_secret: bool,
    ) {
        if !node.is_text_or_null() {
            self.flag(&INVALID_MANIFEST, Some(variable), node, "is not a YAML string".to_owned());
        }
        let origin =
            Origin { place: self.manifest.place(node), store: store.cloned(), embeds_secret };
        self.environment.set(variable, value, origin, self.findings);
    }

    fn spend(&mut self, bytes: usize) -> Result<(), InputError> {
        if bytes > *self.budget {
            let cause = "its references expand to more than 64 MiB".to_owned();
            return Err(InputError::Unreadable { place: self.manifest.name.to_string(), cause });
        }
        *self.budget -= bytes;
        Ok(())
    }

    fn flag(
        &mut self,
        code: &'static Code,
        variable: Option<&str>,
        node: &Yaml,
        predicate: String,
    ) {
        let places = vec![(self.manifest.place(node), String::new())];
        self.findings.add(
            Diagnostic::new(code, variable, predicate),
            places,
            Some(&self.container.workload),
        );
    }
}

/// The Secret or ConfigMap that `parent` names under one of two keys, and the reference itself.
fn reference<'a>(
    parent: &'a Yaml,
    [secret, config_map]: [&str; 2],
) -> Option<(StoreName, &'a Yaml)> {
    [(true, secret), (false, config_map)].into_iter().find_map(|(is_secret, key)| {
        let node = parent.at(&[key]);
        Some((StoreName { is_secret, name: node.at(&["name"]).text()?.into() }, node))
    })
}

/// Splits `(NAME)…` into the name and what follows.
fn split_reference(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('(')?;
    let (name, rest) = text.split_at(text.find([')', '$'])?);
    Some((name, rest.strip_prefix(')')?)).filter(|_| is_identifier(&name.replace(['-', '.'], "_")))
}

/// The position in `envFrom` of the first Secret that is not in the manifest.
pub(super) fn missing_secret(container: &Container<'_>, stores: &Stores<'_>) -> Option<usize> {
    container.spec.at(&["envFrom"]).items().iter().position(|import| {
        let name = reference(import, ["secretRef", "configMapRef"]).map(|(name, _)| name);
        name.is_some_and(|name| name.is_secret && stores.get(&name, container.namespace).is_none())
    })
}
