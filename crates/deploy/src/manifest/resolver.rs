//! Builds a container's environment as the kubelet does: each `envFrom` in turn, then each `env`,
//! then what the Services add.

use opengeni_config::Diagnostic;
use opengeni_config::input::codes::{NOT_UTF8, TOO_LARGE};
use opengeni_config::input::text::near_miss;
use opengeni_config::input::{MAX_VALUE_BYTES, Set};
use opengeni_config::settings::Variable;
use opengeni_config::settings::codes::SWALLOWED_ASSIGNMENT;

use super::containers::Container;
use super::references::{Definition, Import, Reference};
use super::services::{self, Links};
use super::store::{Store, Written};
use super::stores::Stores;
use super::yaml::Yaml;
use crate::codes::*;
use crate::env_file::EnvFile;
use crate::environment::{
    Assignment, Environment, Identity, OpenSource, Origin, StoreName, Unseen, Value, WrittenIn,
    names,
};
use crate::error::InputError;
use crate::findings::Findings;
use crate::source::{MAX_FILE_BYTES, Place};

/// What a variable costs beyond its name, so that importing many empty ones is bounded too.
const ENTRY_BYTES: usize = 128;
const MAX_IMPORTS: usize = 100;

type Outcome = Result<(), InputError>;

/// What the containers draw on.
pub(super) struct Cluster<'a> {
    pub(super) stores: Stores<'a>,
    pub(super) links: Links<'a>,
    pub(super) files: &'a [EnvFile],
    /// The Secrets whose content the env files are.
    pub(super) filled: Set<StoreName>,
    /// How many bytes references have stood for, over all workloads. Shared text is not counted.
    pub(super) spent: usize,
}

struct Resolver<'a, 'r> {
    cluster: &'r mut Cluster<'a>,
    container: &'r Container<'a>,
    environment: Environment,
    findings: &'r mut Findings,
}

impl<'a> Cluster<'a> {
    pub(super) fn resolve(
        &mut self,
        containers: &[Container<'a>],
        findings: &mut Findings,
    ) -> Result<Vec<Environment>, InputError> {
        let resolve = |container: &Container<'a>| {
            let mut environment = Environment::default();
            environment.pod = Some(container.describe());
            Resolver { cluster: self, container, environment, findings }.resolve()
        };
        containers.iter().map(resolve).collect()
    }

    fn files_for(&self, store: &StoreName) -> &'a [EnvFile] {
        if self.filled.contains(store) { self.files } else { &[] }
    }
}

impl<'a> Resolver<'a, '_> {
    fn resolve(mut self) -> Result<Environment, InputError> {
        let object = self.container.object;
        let [imports, entries] = ["envFrom", "env"].map(|key| self.list(key));
        if imports.len() > MAX_IMPORTS {
            return Err(self.past_limit("a container has more than 100 sources in `envFrom`"));
        }
        for entry in imports {
            match Import::read(entry) {
                Ok(import) => self.import(&import)?,
                Err(expected) => self.refuse_source(object.place(entry), expected.into()),
            }
        }
        for entry in entries {
            self.define(entry)?;
        }
        // The other links matter only to a `$(NAME)`.
        for setting in Variable::all() {
            if let Some(link) = self.link(setting.name).cloned() {
                self.environment.set_fallback(setting.name, link);
            }
        }
        Ok(self.environment)
    }

    fn link(&self, name: &str) -> Option<&Assignment> {
        let link = self.cluster.links.get(&name.to_owned(), self.container.object.namespace);
        link.filter(|_| self.container.pod.get("spec").field("enableServiceLinks") != "false")
    }

    /// The container's list under `key`.
    fn list(&mut self, key: &str) -> &'a [Yaml] {
        let Container { spec, object, .. } = *self.container;
        let is_misspelt = |typed| typed != key && near_miss(typed, [key]).is_some();
        if let Some((_, node)) = spec.entries().find(|(typed, _)| is_misspelt(*typed)) {
            self.refuse_source(object.place(node), format!("a container's `{key}` is misspelt"));
        }
        let list = spec.get(key);
        if !list.is_list() && !list.is_null() {
            self.refuse_source(object.place(list), format!("`{key}` must be a list"));
        }
        list.items()
    }

    fn store(&mut self, name: &StoreName) -> Store<'a> {
        let store = self.cluster.stores.get(name, self.container.object.namespace);
        if let Some((place, predicate)) = &store.fault {
            self.refuse_source(place.clone(), format!("{name} {predicate}"));
        }
        store
    }

    fn import(&mut self, Import { reference, prefix }: &Import<'_>) -> Outcome {
        let name = &reference.store;
        let (store, files) = (self.store(name), self.cluster.files_for(name));
        for file in files {
            self.environment.referenced.extend(file.referenced.iter().cloned());
            for (key, assignment) in &file.variables {
                let (variable, is_listed) =
                    (format!("{prefix}{key}"), store.entries.contains_key(&**key));
                if !is_listed && store.unlisted.is_some() {
                    self.set(&variable, assignment.in_store(name))?;
                } else if !is_listed && store.is_missing && Variable::named(&variable).is_some() {
                    let predicate = format!("is not among the keys that {name} is given");
                    let warning = Diagnostic::new(&UNUSED_ENV_FILE, [&**key], predicate);
                    self.flag(warning, assignment.origin.place.clone());
                }
                self.spend(1)?;
            }
        }
        if let Some(identity) = store.unlisted.filter(|_| files.is_empty()) {
            let object = self.container.object;
            let predicate = format!("{name} is not in the manifest, so what it sets is unknown");
            let mut note = Diagnostic::new(&UNKNOWN_VALUE, [], predicate);
            if let Some(hint) = self.cluster.stores.suggest(name, object.namespace) {
                note = note.with_hint(hint);
            }
            self.flag(note, object.place(reference.node));
            let (name, prefix) = (name.to_string(), (*prefix).to_owned());
            self.environment.open_sources.push(OpenSource { name, prefix, identity });
        }
        for (key, written) in &*store.entries {
            self.take(&format!("{prefix}{key}"), name, key, written.clone())?;
        }
        Ok(())
    }

    fn define(&mut self, entry: &'a Yaml) -> Outcome {
        let (object, name) = (self.container.object, entry.get("name"));
        let Some(variable) = name.non_empty().filter(|it| !it.contains('=')) else {
            let message = "an `env` entry must have a `name`, with no `=` in it";
            self.refuse_source(object.place(entry), message.into());
            return Ok(());
        };
        let written = match Definition::read(entry) {
            Ok(Definition::Key(reference, key)) => return self.look_up(variable, &reference, key),
            Ok(Definition::Value(node)) if node.is_null() => {
                Written::new(Value::of(""), object.place(name))
            }
            Ok(Definition::Value(node)) => Written::read(object, node),
            Ok(Definition::Pod(identity)) => {
                Written::new(Value::unseen("the running pod", identity), object.place(name))
            }
            Err(expected) => {
                let error = Diagnostic::new(&INVALID_MANIFEST, [], expected);
                Written::refused(error, object.place(entry))
            }
        };
        let Assignment { mut value, mut origin } = self.review(variable, written);
        if let Some(text) = value.text() {
            value = self.expand(variable, text, &mut origin)?;
        }
        self.set(variable, Assignment { value, origin })
    }

    fn look_up(&mut self, variable: &str, reference: &Reference<'_>, key: &str) -> Outcome {
        let (name, place) = (&reference.store, self.container.object.place(reference.node));
        let store = self.store(name);
        let written = match (store.entries.get(key), store.unlisted) {
            (Some(written), _) => written.clone(),
            (None, Some(unlisted)) => {
                // Without the key, the earlier value stays.
                let earlier =
                    self.environment.identity_of(variable).filter(|_| reference.is_optional);
                let own = Identity::of((unlisted, key));
                let identity = earlier.map_or(own, |earlier| Identity::of((own, earlier)));
                Written::new(Value::unseen(name, identity), place)
            }
            (None, None) if reference.is_optional => return Ok(()),
            (None, None) => {
                let predicate = format!("refers to a key that {name} lacks");
                Written::refused(Diagnostic::new(&BROKEN_REFERENCE, [], predicate), place)
            }
        };
        self.take(variable, name, key, written)
    }

    /// Sets `variable` from a key of a store. The env files answer for a value that is not shown.
    fn take(&mut self, variable: &str, store: &StoreName, key: &str, written: Written) -> Outcome {
        let files = self.cluster.files_for(store);
        let answer = |name| files.iter().rev().find_map(|file| file.variables.get(name));
        let assignment = match answer(key).or_else(|| answer(variable)) {
            Some(answer) if written.value.as_unseen().is_some() => answer.in_store(store),
            _ => self.review(variable, written).in_store(store),
        };
        self.set(variable, assignment)
    }

    /// A text of `env`, with each `$(NAME)` replaced.
    fn expand(
        &mut self,
        variable: &str,
        unexpanded: &str,
        origin: &mut Origin,
    ) -> Result<Value, InputError> {
        // Nothing after the last `)` is a reference, so no search for one runs to the end in vain.
        let tail = unexpanded.rsplit(')').next().unwrap_or_default().len();
        let (mut text, mut unseen_source, mut rest) = (String::new(), None, unexpanded);
        while let Some((before, after)) = rest.split_once('$') {
            text.push_str(before);
            let inside = after.strip_prefix('(').filter(|it| it.len() > tail);
            let Some((name, after)) = inside.and_then(|it| it.split_once(')')) else {
                // `$$` is one `$`, and so is one that opens no reference.
                text.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            rest = after;
            let length = text.len();
            match self.referent(name) {
                Some(Value::Text(_, found)) => {
                    origin.embeds_secret |=
                        self.environment.is_masked(name) || names::is_secret(name);
                    text.push_str(&found);
                }
                Some(Value::Unseen(unseen)) => {
                    unseen_source.get_or_insert_with(|| unseen.source.clone());
                    text.push_str(&unseen.identity.to_string());
                }
                Some(Value::Unreadable) => return Ok(Value::Unreadable),
                None => {
                    text.extend(["$(", name, ")"]);
                    if names::suits_kubernetes(name) {
                        let predicate = "refers with $(…) to a name that is not set before it";
                        let warning = Diagnostic::new(&UNRESOLVED_REFERENCE, [variable], predicate);
                        self.flag(warning, origin.place.clone());
                    }
                }
            }
            self.environment.referenced.insert(name.into());
            self.spend(text.len() - length)?;
            if text.len() > MAX_VALUE_BYTES {
                let error = Diagnostic::new(&TOO_LARGE, [variable], "expands to more than 16 MiB");
                self.flag(error, origin.place.clone());
                return Ok(Value::Unreadable);
            }
        }
        text.push_str(rest);
        let Some(source) = unseen_source else { return Ok(Value::of(&text)) };
        let identity = Identity::of(&text);
        Ok(Value::Unseen(Unseen { source, identity, template: Some(text) }.into()))
    }

    /// What `$(name)` stands for at this point.
    fn referent(&self, name: &str) -> Option<Value> {
        let own = self.environment.value(name).cloned();
        if own.is_none()
            && let Some(value) = services::referent(name, self.link(name))
        {
            return Some(value);
        }
        match self.environment.open_sources_for(name).last() {
            Some(source) if names::suits_kubernetes(name) => {
                Some(Value::unseen(&source.name, self.environment.identity_of(name)?))
            }
            _ => own,
        }
    }

    /// Reports what is wrong with a value.
    fn review(&mut self, variable: &str, Written { value, place, fault }: Written) -> Assignment {
        let mut origin = Origin::new(place, WrittenIn::Manifest);
        if let Some(fault) = fault {
            origin.embeds_secret = fault.code() == &SWALLOWED_ASSIGNMENT;
            // A store may also hold a script or a binary file.
            let may_be_meant = [&NOT_UTF8, &UNRESOLVED_REFERENCE].contains(&fault.code());
            if !may_be_meant || Variable::named(variable).is_some() {
                self.flag(fault.about(variable), origin.place.clone());
            }
        }
        Assignment { value, origin }
    }

    fn set(&mut self, variable: &str, assignment: Assignment) -> Outcome {
        self.environment.set(variable, assignment, self.findings);
        self.spend(ENTRY_BYTES + variable.len())
    }

    /// Reports an error in what could have set any variable.
    fn refuse_source(&mut self, place: Place, message: String) {
        self.environment.has_unreadable_source = true;
        let hint = "correct the keys and their indentation; letter case matters";
        self.flag(Diagnostic::new(&INVALID_MANIFEST, [], message).with_hint(hint), place);
    }

    fn flag(&mut self, diagnostic: Diagnostic, place: Place) {
        self.findings.add_at(diagnostic, place, Some(&self.container.workload));
    }

    fn spend(&mut self, bytes: usize) -> Outcome {
        self.cluster.spent += bytes;
        if self.cluster.spent > MAX_FILE_BYTES {
            return Err(self.past_limit("its references expand to more than 64 MiB"));
        }
        Ok(())
    }

    fn past_limit(&self, cause: &str) -> InputError {
        InputError::unreadable(self.container.object.place(self.container.spec), cause)
    }
}
