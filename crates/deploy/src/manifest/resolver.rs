//! Builds a container's environment as the kubelet does: each `envFrom` in turn, then each `env`,
//! then what the Services add.

use std::sync::Arc;

use opengeni_config::input::codes::{NOT_UTF8, TOO_LARGE};
use opengeni_config::input::text::near_miss;
use opengeni_config::input::{Code, MAX_VALUE_BYTES};
use opengeni_config::settings::Variable;
use opengeni_config::{Diagnostic, Release};

use super::containers::Container;
use super::expansion::{Piece, pieces};
use super::generators::Generators;
use super::references::{Definition, Import, Reference, missing_secret};
use super::services::Services;
use super::stores::{Store, Stored, Stores, Undecodable};
use super::yaml::Yaml;
use crate::codes::{BROKEN_REFERENCE, INVALID_MANIFEST, UNKNOWN_VALUE, UNRESOLVED_REFERENCE};
use crate::env_file::EnvFile;
use crate::environment::Environment;
use crate::error::InputError;
use crate::findings::Findings;
use crate::origin::{Generator, Origin, StoreName, Unseen, Value, is_kubernetes_name};
use crate::source::{MAX_FILE_BYTES, Place};

/// What a variable costs beyond its name, so that importing many empty ones is bounded too.
const ENTRY_BYTES: usize = 128;
const MAX_IMPORTS: usize = 100;

type Outcome = Result<(), InputError>;

/// What the containers draw on.
pub(super) struct Cluster<'a> {
    pub(super) stores: Stores<'a>,
    pub(super) generators: Generators<'a>,
    pub(super) services: Services<'a>,
    /// The env files, which stand in for what the manifests lack.
    pub(super) files: &'a [EnvFile],
    /// The env files that lie under and over the manifests.
    pub(super) before: &'a [EnvFile],
    pub(super) after: &'a [EnvFile],
}

/// How many bytes references have stood for, over all workloads. Shared text is not counted.
#[derive(Default)]
pub(super) struct Budget(usize);

struct Resolver<'a, 'r> {
    cluster: &'r Cluster<'a>,
    container: &'r Container<'a>,
    environment: Environment,
    findings: &'r mut Findings,
    budget: &'r mut Budget,
}

impl<'a> Cluster<'a> {
    pub(super) fn resolve(
        &self,
        container: &Container<'a>,
        budget: &mut Budget,
        findings: &mut Findings,
    ) -> Result<Environment, InputError> {
        let mut environment = Environment::default();
        environment.pod = Some(container.describe());
        Resolver { cluster: self, container, environment, findings, budget }.resolve()
    }
}

impl<'a, 'r> Resolver<'a, 'r> {
    fn resolve(mut self) -> Result<Environment, InputError> {
        let (cluster, container) = (self.cluster, self.container);
        let [imports, entries] = ["envFrom", "env"].map(|key| self.list(key));
        if imports.len() > MAX_IMPORTS {
            return Err(self.past_limit("a container has more than 100 sources in `envFrom`"));
        }
        let stand_in =
            missing_secret(container, &cluster.stores).filter(|_| !cluster.files.is_empty());

        self.add_files(cluster.before, None, "")?;
        for (index, entry) in imports.iter().enumerate() {
            match Import::read(entry) {
                Ok(import) => self.import(&import, stand_in == Some(index))?,
                Err(expected) => self.refuse_source(container.object.place(entry), expected.into()),
            }
        }
        for entry in entries {
            self.define(entry)?;
        }
        self.add_files(cluster.after, None, "")?;
        if container.has_service_links() {
            for (name, link) in cluster.services.settings(container.object.namespace()) {
                self.environment.set_fallback(name, link.shape(), link.origin.clone());
            }
        }

        let is_read = |name: &&str| Variable::named(name).is_some() || *name == Release::VARIABLE;
        let names = self.environment.values().map(|(name, _)| name).filter(is_read);
        for note in names.filter_map(|name| self.environment.note_if_unknown(name)) {
            self.environment.flag(note, self.findings);
        }
        Ok(self.environment)
    }

    /// The container's list under `key`.
    fn list(&mut self, key: &str) -> &'a [Yaml] {
        let Container { spec, object, .. } = *self.container;
        let is_misspelt = |typed| typed != key && near_miss(typed, [key]).is_some();
        if let Some((_, node)) = spec.entries().find(|(typed, _)| is_misspelt(*typed)) {
            self.refuse_source(object.place(node), format!("a container's `{key}` is misspelt"));
        }
        let list = spec.at(&[key]);
        if list.is_map() || list.text().is_some() {
            self.refuse_source(object.place(list), format!("`{key}` must be a list"));
        }
        list.items()
    }

    fn store(&mut self, name: &StoreName) -> Option<&'r Store<'a>> {
        let store = self.cluster.stores.get(name, self.container.object.namespace())?;
        if let Some((place, predicate)) = &store.fault {
            self.refuse_source(place.clone(), format!("{name} {predicate}"));
        }
        Some(store)
    }

    fn import(&mut self, Import { reference, prefix }: &Import<'_>, has_stand_in: bool) -> Outcome {
        let name = &reference.store;
        if let Some(store) = self.store(name) {
            let mut entries = store.entries.iter();
            return entries
                .try_for_each(|(key, it)| self.take(&format!("{prefix}{key}"), it, name));
        }
        if has_stand_in {
            self.environment.stand_in.secret = Some(name.clone());
            return self.add_files(self.cluster.files, Some(name), prefix);
        }
        let (prefix, generator) = ((*prefix).to_owned(), self.generator(name));
        self.environment.add_unseen(Unseen { name: name.to_string(), prefix, generator });
        let predicate = format!("{name} is not in the manifest, so what it sets is unknown");
        let note = Diagnostic::new(&UNKNOWN_VALUE, [], predicate);
        let note = self.cluster.stores.suggest(name).into_iter().fold(note, Diagnostic::with_hint);
        self.flag(note, self.container.object.place(reference.node));
        Ok(())
    }

    fn generator(&self, name: &StoreName) -> Arc<Generator> {
        self.cluster.generators.get(name, self.container.object.namespace())
    }

    fn add_files(&mut self, files: &[EnvFile], store: Option<&StoreName>, prefix: &str) -> Outcome {
        for file in files {
            self.environment.referenced.extend(file.referenced.iter().cloned());
            for (key, value, origin) in file.entries(store) {
                self.set(&format!("{prefix}{key}"), value, origin)?;
            }
        }
        Ok(())
    }

    fn define(&mut self, entry: &'a Yaml) -> Outcome {
        let (object, name) = (self.container.object, entry.at(&["name"]));
        let Some(variable) = name.text() else {
            self.refuse_source(object.place(entry), "an `env` entry must have a `name`".into());
            return Ok(());
        };
        match Definition::read(entry) {
            Err(expected) => {
                self.refuse(&INVALID_MANIFEST, variable, object.place(entry), expected)
            }
            Ok(Definition::Value(node)) => {
                let place = object.place(if node.is_null() { name } else { node });
                match node.string() {
                    Some(text) => self.expand(variable, text, place),
                    None => self.refuse_bare(variable, place),
                }
            }
            Ok(Definition::Key(reference, key)) => self.look_up(variable, &reference, key),
            Ok(Definition::Pod(recipe)) => self.set(
                variable,
                Value::unknown("the running pod", recipe),
                Origin::at(object.place(name)),
            ),
        }
    }

    fn look_up(&mut self, variable: &str, reference: &Reference<'_>, key: &str) -> Outcome {
        let Reference { store: name, is_optional, node } = reference;
        let place = self.container.object.place(node);
        match self.store(name).map(|store| store.entries.get(key)) {
            Some(Some(stored)) => self.take(variable, stored, name),
            Some(None) if *is_optional => Ok(()),
            Some(None) => self.refuse(
                &BROKEN_REFERENCE,
                variable,
                place,
                &format!("refers to a key that {name} lacks"),
            ),
            None => {
                let stand_in =
                    |key| self.cluster.files.iter().rev().find_map(|it| it.get(key, name));
                let by_name = || {
                    let found = stand_in(variable)?;
                    self.environment.stand_in.keys.insert(variable.to_owned(), key.to_owned());
                    Some(found)
                };
                let (value, origin) = stand_in(key).or_else(by_name).unwrap_or_else(|| {
                    let source = (&name.name, self.generator(name).revision(key));
                    let recipe = format!("{key:?} of {name} {source:?}, optional: {is_optional}");
                    (Value::unknown(name, recipe), Origin::at(place))
                });
                self.set(variable, value, origin)
            }
        }
    }

    fn take(&mut self, variable: &str, stored: &Stored, store: &StoreName) -> Outcome {
        let (place, is_setting) = (stored.place.clone(), Variable::named(variable).is_some());
        let text = match &stored.text {
            Ok(text) => Arc::clone(text),
            Err(Undecodable::NotUtf8) if !is_setting => return self.spend(ENTRY_BYTES),
            Err(Undecodable::NotUtf8) => {
                return self.refuse(&NOT_UTF8, variable, place, "is not UTF-8 text");
            }
            Err(Undecodable::NotAString) => {
                return self.refuse_bare(variable, place);
            }
            Err(Undecodable::NotBase64) => {
                let predicate = format!("is not base64 in the `data` of {store}");
                return self.refuse(&BROKEN_REFERENCE, variable, place, &predicate);
            }
        };
        if stored.has_reference && is_setting {
            let predicate = format!("has a $(…) in {store}, where Kubernetes expands nothing");
            let warning = Diagnostic::new(&UNRESOLVED_REFERENCE, [variable], predicate);
            let hint = "write the finished value, or move the variable to the container's `env`";
            self.flag(warning.with_hint(hint), place.clone());
        }
        self.set(
            variable,
            Value::Text(text),
            Origin { store: Some(store.clone()), ..Origin::at(place) },
        )
    }

    /// Sets `variable` to `written`, with each `$(NAME)` replaced.
    fn expand(&mut self, variable: &str, written: &str, place: Place) -> Outcome {
        let (mut text, mut supplier, mut origin) = (String::new(), None, Origin::at(place));
        for piece in pieces(written) {
            let name = match piece {
                Piece::Text(plain) => {
                    text.push_str(plain);
                    continue;
                }
                Piece::Reference(name) => name,
            };
            let length = text.len();
            match self.referent(name) {
                Some(Value::Text(found)) => {
                    origin.embeds_secret |= self.environment.is_sensitive(name);
                    text.push_str(&found);
                }
                // No value can hold a zero byte, so the recipe cannot be mistaken for text.
                Some(Value::Unknown(unknown)) => {
                    text.extend(["\0", &unknown.recipe, "\0"]);
                    supplier.get_or_insert_with(|| unknown.supplier.clone());
                }
                Some(Value::Unreadable) => return self.set(variable, Value::Unreadable, origin),
                None => {
                    text.extend(["$(", name, ")"]);
                    if is_kubernetes_name(name) {
                        let predicate = "refers with $(…) to a name that is not set before it";
                        let warning = Diagnostic::new(&UNRESOLVED_REFERENCE, [variable], predicate);
                        self.flag(warning, origin.place.clone());
                    }
                }
            }
            self.environment.referenced.insert(name.into());
            self.spend(text.len() - length)?;
            if text.len() > MAX_VALUE_BYTES {
                return self.refuse(
                    &TOO_LARGE,
                    variable,
                    origin.place,
                    "expands to more than 16 MiB",
                );
            }
        }
        let value = match supplier {
            Some(supplier) => Value::unknown(supplier, text),
            None => Value::Text(text.into()),
        };
        self.set(variable, value, origin)
    }

    /// What `$(name)` stands for at this point.
    fn referent(&self, name: &str) -> Option<Value> {
        let link = || {
            let link = self.cluster.services.link(name, self.container.object.namespace());
            link.filter(|_| self.container.has_service_links()).map(|link| link.value(name))
        };
        // The API server's Service is linked into every pod.
        let of_cluster = || {
            let is_link =
                name.starts_with("KUBERNETES_SERVICE_") || name.starts_with("KUBERNETES_PORT");
            is_link.then(|| Value::unknown("the cluster", name.to_owned()))
        };
        let unseen = || {
            let sources: Vec<_> =
                self.environment.unseen_for(name).map(|it| it.identity(name)).collect();
            let (last, ..) = sources.last().filter(|_| is_kubernetes_name(name))?;
            Some(Value::unknown(last, format!("{name} of {sources:?}")))
        };
        self.environment.value(name).cloned().or_else(link).or_else(of_cluster).or_else(unseen)
    }

    fn set(&mut self, variable: &str, value: Value, origin: Origin) -> Outcome {
        self.environment.set(variable.into(), value, origin, self.findings);
        self.spend(ENTRY_BYTES + variable.len())
    }

    /// Reports an error, and leaves the variable without a value that rules could judge.
    fn refuse(
        &mut self,
        code: &'static Code,
        variable: &str,
        place: Place,
        predicate: &str,
    ) -> Outcome {
        self.flag(Diagnostic::new(code, [variable], predicate.to_owned()), place.clone());
        self.set(variable, Value::Unreadable, Origin::at(place))
    }

    fn refuse_bare(&mut self, variable: &str, place: Place) -> Outcome {
        let error = Diagnostic::new(&INVALID_MANIFEST, [variable], "is not a YAML string");
        self.flag(
            error.with_hint("put the value in quotes, as Helm's `quote` does"),
            place.clone(),
        );
        self.set(variable, Value::Unreadable, Origin::at(place))
    }

    /// Reports an error in what could have set any variable.
    fn refuse_source(&mut self, place: Place, message: String) {
        self.environment.has_unreadable_source = true;
        let hint = "correct the keys and their indentation; letter case matters";
        self.flag(Diagnostic::new(&INVALID_MANIFEST, [], message).with_hint(hint), place);
    }

    fn flag(&mut self, diagnostic: Diagnostic, place: Place) {
        self.findings.add(diagnostic, vec![(place, String::new())], Some(&self.container.workload));
    }

    fn spend(&mut self, bytes: usize) -> Outcome {
        self.budget.0 += bytes;
        if self.budget.0 > MAX_FILE_BYTES {
            return Err(self.past_limit("its references expand to more than 64 MiB"));
        }
        Ok(())
    }

    fn past_limit(&self, cause: &str) -> InputError {
        InputError::unreadable(self.container.object.place(self.container.spec), cause)
    }
}
