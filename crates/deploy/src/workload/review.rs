//! Holds what the libraries found in an environment against what is known of its files, so that
//! each fault is one finding.

use opengeni_config::catalog::codes::UNEXPANDED_KEY;
use opengeni_config::input::codes::INVALID_JSON;
use opengeni_config::input::{self, Map, Set};
use opengeni_config::settings::Variable;
use opengeni_config::settings::codes::{
    LATER_VARIABLE, QUOTED_VALUE, REMOVED_VARIABLE, SWALLOWED_ASSIGNMENT, UNFILLED_VALUE,
    UNKNOWN_VARIABLE,
};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON as REGISTRY;
use opengeni_config::{Diagnostic, Release, Severity};

use super::{Loaded, Workload};
use crate::codes::UNKNOWN_VALUE;
use crate::environment::{Environment, Role, Value, WrittenIn, names};
use crate::findings::Findings;
use crate::source::{EnvSyntax, Place};

impl Workload {
    /// Reports its findings. It adds to `explained` the lines of env files whose own warning would
    /// only repeat one of them.
    pub(crate) fn review(&mut self, findings: &mut Findings, explained: &mut Set<Place>) {
        let Self { loaded, environment, rejected, .. } = self;
        for note in unknown_values(loaded, environment) {
            environment.flag(note, findings);
        }
        for diagnostic in without_symptoms(&loaded.diagnostics) {
            if is_echo(diagnostic, environment) || is_needless(diagnostic, environment) {
                continue;
            }
            if let Some(note) = as_guess(diagnostic, environment) {
                environment.flag(note, findings);
                continue;
            }
            let is_swallowed = diagnostic.code() == &SWALLOWED_ASSIGNMENT;
            if is_error(diagnostic) || is_swallowed {
                rejected.extend(faulty(diagnostic).map(str::to_owned));
            }
            let mut hint = quoting_hint(diagnostic, environment);
            if let Some(name) = diagnostic.variables().first()
                && let Some(origin) = environment.origin(name)
            {
                // An error deep in a document may well be another fault than that of its line.
                let is_of_the_line = is_error(diagnostic) && diagnostic.path().is_empty();
                let cause = origin.cause.as_deref().filter(|_| is_of_the_line);
                // A lost line end is the one fault, whatever else its line looked like.
                let is_glued =
                    is_swallowed || (is_error(diagnostic) && loaded.swallowing.contains(name));
                if cause.is_some() || is_glued {
                    explained.insert(origin.place.clone());
                }
                hint = cause.or(hint);
            }
            let finding = match hint {
                Some(hint) => diagnostic.clone().with_hint(hint.to_owned()),
                None => diagnostic.clone(),
            };
            environment.flag(finding, findings);
        }
        findings.omit(loaded.omitted);
        if let Some(warning) = self.check_port() {
            self.environment.flag(warning, findings);
        }
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}

fn faulty(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.variables_in(input::Role::Faulty).next()
}

/// Quotes that were kept, or a template's `<nil>`, make a value wrong in other ways too. Its errors
/// say enough, and if it has none, the warning that names the cause does.
fn without_symptoms(all: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    let is_cause = |it: &Diagnostic| [&QUOTED_VALUE, &UNFILLED_VALUE].contains(&it.code());
    let with_cause: Set<_> = all.iter().filter(|it| is_cause(it)).filter_map(faulty).collect();
    let with_error: Set<_> = all.iter().filter(|it| is_error(it)).filter_map(faulty).collect();
    all.iter().filter(move |it| match faulty(it) {
        Some(name) if it.path().is_empty() && with_cause.contains(name) => {
            if with_error.contains(name) { is_error(it) } else { is_cause(it) }
        }
        _ => true,
    })
}

/// Whether a finding only follows from what the libraries could not know of the files.
fn is_echo(diagnostic: &Diagnostic, environment: &Environment) -> bool {
    let variables = diagnostic.variables();
    let is_about_names =
        [&UNKNOWN_VARIABLE, &LATER_VARIABLE, &REMOVED_VARIABLE].contains(&diagnostic.code());
    let lacks_text = |name: &&String| environment.value(name).is_some_and(|it| it.text().is_none());
    // That one half of a login is set is enough for a rule that wants the other.
    let is_only_given = |name: &String| {
        is_error(diagnostic)
            && diagnostic.is_unmet()
            && names::is_of_a_login(name)
            && diagnostic.variables_in(input::Role::Given).any(|it| it == name)
    };
    if !is_about_names && !variables.iter().filter(lacks_text).all(is_only_given) {
        return true;
    }
    let registry = environment.value(REGISTRY);
    if diagnostic.code() == &UNKNOWN_VARIABLE {
        let is_registry_unseen = registry.is_some_and(|it| it.text().is_none())
            || environment.may_supply(REGISTRY).is_some();
        // A provider's key is not nearly a setting.
        let may_be_a_key = is_registry_unseen && diagnostic.suggestion().is_none();
        return variables.iter().any(|name| {
            environment.referenced.contains(name.as_str())
                || (may_be_a_key && names::is_secret(name))
        });
    }
    if diagnostic.code() == &UNEXPANDED_KEY {
        // Reading the store has already warned that it expands nothing.
        return environment.origin(REGISTRY).is_some_and(|it| it.store.is_some())
            && registry.and_then(Value::text).is_some_and(names::has_pod_reference);
    }
    diagnostic.is_unmet() && environment.has_unreadable_source
}

/// An auxiliary workload must load the settings, but it needs few of the features that they set up.
fn is_needless(diagnostic: &Diagnostic, environment: &Environment) -> bool {
    environment.role() == Role::Auxiliary && !is_error(diagnostic) && diagnostic.is_unmet()
}

/// One note for each source of values that are read, and are not to be seen.
fn unknown_values(loaded: &Loaded, environment: &Environment) -> Vec<Diagnostic> {
    let mut by_source = Map::<_, Vec<_>>::default();
    for (name, value) in environment.values() {
        let is_setting = Variable::named(name).is_some() || name == Release::VARIABLE;
        if let Some(unseen) = value.as_unseen()
            && (is_setting || loaded.config.catalog().reads_key_from(name))
        {
            by_source.entry(&unseen.source).or_default().push(name);
        }
    }
    let notes = by_source.into_iter().map(|(source, names)| {
        let predicate = match names.len() - 1 {
            0 => format!("is unknown: it comes from {source}"),
            others => format!("and {others} more are unknown: they come from {source}"),
        };
        Diagnostic::new(&UNKNOWN_VALUE, names, predicate)
    });
    notes.collect()
}

/// A finding is only a guess if an open source may yet supply what it asks for.
fn as_guess(diagnostic: &Diagnostic, environment: &Environment) -> Option<Diagnostic> {
    let links =
        diagnostic.variables_in(input::Role::Faulty).filter(|it| environment.is_from_a_service(it));
    let wanted: Vec<_> = diagnostic.variables_in(input::Role::Wanted).chain(links).collect();
    let note = if wanted.is_empty() && diagnostic.is_unmet() {
        let source = environment.unseen_source()?;
        let predicate = format!("a provider's key is unknown: {source} may supply it");
        Diagnostic::unmet(&UNKNOWN_VALUE, [], predicate)
    } else {
        let (name, source) =
            wanted.iter().find_map(|&it| Some((it, environment.may_supply(it)?)))?;
        Diagnostic::unmet(&UNKNOWN_VALUE, [name], format!("is unknown: {source} may supply it"))
    };
    Some(note.with_hint(format!("if it does not, {}", diagnostic.message())))
}

/// Only a shell removes quotes, so the usual advice to add them would corrupt any other value.
fn quoting_hint(diagnostic: &Diagnostic, environment: &Environment) -> Option<&'static str> {
    let name = faulty(diagnostic)?;
    let is_quoted = environment.value(name)?.text()?.starts_with(['"', '\'']);
    let is_refused = is_error(diagnostic) || diagnostic.code() == &QUOTED_VALUE;
    let advises_quotes = diagnostic.code() == &INVALID_JSON && diagnostic.has_usual_hint();
    match environment.origin(name)?.written_in {
        WrittenIn::EnvFile(EnvSyntax::Shell) => None,
        WrittenIn::EnvFile(EnvSyntax::Literal) if is_quoted && is_refused => Some(
            "remove the quotes, which kubectl and docker keep; if a shell reads this file, pass `--env-syntax shell`",
        ),
        _ if !advises_quotes => None,
        WrittenIn::Manifest if is_quoted => {
            Some("remove the quotes that are inside the YAML string")
        }
        _ => Some(
            "use double quotes in the JSON and no trailing commas, and put no quotes around it",
        ),
    }
}
