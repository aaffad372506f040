//! Restates what the libraries found in an environment, with what is known of its files.

use opengeni_config::catalog::codes::UNEXPANDED_KEY;
use opengeni_config::codes::{
    QUOTED_VALUE, SWALLOWED_ASSIGNMENT, UNFILLED_VALUE, UNKNOWN_VARIABLE,
};
use opengeni_config::input::codes::INVALID_JSON;
use opengeni_config::input::{Map, Role, Set};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON as REGISTRY;
use opengeni_config::{Diagnostic, Severity};

use crate::codes::{ENV_AMBIGUOUS, UNKNOWN_VALUE};
use crate::env_file::EnvSyntax;
use crate::environment::Environment;
use crate::findings::Findings;
use crate::loaded::Loaded;
use crate::origin::{Unclear, Value, has_pod_reference, is_secret_name};
use crate::release::with_flag_in_hint;

/// Adds one finding for each fault, and returns the variables whose own value is in error.
pub(crate) fn report(
    loaded: &Loaded,
    environment: &Environment,
    findings: &mut Findings,
) -> Set<String> {
    let mut rejected = Set::default();
    for diagnostic in without_symptoms(&loaded.diagnostics).filter(|it| !is_echo(it, environment)) {
        let mut diagnostic = as_unknown(diagnostic, environment)
            .unwrap_or_else(|| with_flag_in_hint(with_fitting_hint(diagnostic, environment)));
        let is_error = diagnostic.severity() == Severity::Error;
        if let Some(name) = faulty(&diagnostic)
            && (is_error || diagnostic.code() == &SWALLOWED_ASSIGNMENT)
        {
            rejected.insert(name.to_owned());
            // The lost line end is the one fault, whatever else its line looked like.
            if let Some(origin) =
                environment.origin(name).filter(|_| loaded.swallowing.contains(name))
            {
                findings.withdraw(&[&ENV_AMBIGUOUS, &SWALLOWED_ASSIGNMENT], &origin.place);
            }
        }
        // An error deep in a document may well be another fault than that of its line.
        if is_error
            && diagnostic.path().is_empty()
            && let Some(origin) =
                diagnostic.variables().first().and_then(|it| environment.origin(it))
            && let Some(Unclear { code, cause: Some(cause), .. }) = origin.unclear.as_deref()
        {
            findings.withdraw(&[code], &origin.place);
            diagnostic = diagnostic.with_hint(cause.clone());
        }
        environment.flag(diagnostic, findings);
    }
    findings.omit(loaded.omitted);
    rejected
}

fn faulty(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.variables_in(Role::Faulty).next()
}

/// Quotes that were kept, or a template's `<nil>`, make a value wrong in other ways too. Its errors
/// say enough, and if it has none, the warning that names the cause does.
fn without_symptoms(all: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    let is_cause = |it: &Diagnostic| [&QUOTED_VALUE, &UNFILLED_VALUE].contains(&it.code());
    let mut has_error: Map<_, _> =
        all.iter().filter(|it| is_cause(it)).filter_map(|it| Some((faulty(it)?, false))).collect();
    for name in all.iter().filter(|it| it.severity() == Severity::Error).filter_map(faulty) {
        has_error.entry(name).and_modify(|has_error| *has_error = true);
    }
    all.iter().filter(move |it| match faulty(it).and_then(|name| has_error.get(name)) {
        _ if !it.path().is_empty() => true,
        Some(true) => it.severity() == Severity::Error,
        Some(false) => is_cause(it),
        None => true,
    })
}

/// Whether a finding only follows from what the settings could not know of the files.
fn is_echo(diagnostic: &Diagnostic, environment: &Environment) -> bool {
    let is_unreadable = |name: &str| environment.value(name) == Some(&Value::Unreadable);
    let is_in_use = |name: &str| {
        let is_registry_hidden = environment.value(REGISTRY).is_some_and(|it| it.text().is_none())
            || environment.may_supply(REGISTRY).is_some();
        // A suggestion means that it is nearly a setting, which a provider's key is not.
        let may_be_a_key = is_secret_name(name) && diagnostic.hint() == UNKNOWN_VARIABLE.hint;
        environment.referenced.contains(name) || (is_registry_hidden && may_be_a_key)
    };
    // Reading a store has already warned that it expands nothing.
    let is_stored_reference = |name: &str| {
        environment.origin(name).is_some_and(|it| it.store.is_some())
            && environment.value(name).and_then(Value::text).is_some_and(has_pod_reference)
    };
    let mut variables = diagnostic.variables().iter().map(String::as_str);
    (diagnostic.is_unmet() && environment.has_unreadable_source)
        || (diagnostic.code() == &UNEXPANDED_KEY && is_stored_reference(REGISTRY))
        || variables.any(|it| {
            is_unreadable(it) || (diagnostic.code() == &UNKNOWN_VARIABLE && is_in_use(it))
        })
}

/// A finding is only a guess if it rests on a value that the manifest does not show.
fn as_unknown(diagnostic: &Diagnostic, environment: &Environment) -> Option<Diagnostic> {
    if let Some(note) = diagnostic.variables().iter().find_map(|it| environment.note_if_unknown(it))
    {
        return Some(note);
    }
    let is_link = |name: &&str| environment.origin(name).is_some_and(|it| it.is_service_link);
    let links = diagnostic.variables_in(Role::Faulty).filter(is_link);
    let mut wanted = diagnostic.variables_in(Role::Wanted).chain(links).peekable();
    let (name, subject, source) = if wanted.peek().is_none() && diagnostic.is_unmet() {
        (None, "a provider's key is", environment.unseen_source()?)
    } else {
        wanted.find_map(|name| Some((Some(name), "is", environment.may_supply(name)?)))?
    };
    let note = Diagnostic::unmet(
        &UNKNOWN_VALUE,
        name,
        format!("{subject} unknown: {source} may supply it"),
    );
    Some(note.with_hint(format!("if it does not, {}", diagnostic.message())))
}

/// Only a shell removes quotes, so advice to add them would corrupt any other value.
fn with_fitting_hint(diagnostic: &Diagnostic, environment: &Environment) -> Diagnostic {
    let hint = || {
        let name = faulty(diagnostic)?;
        let syntax = environment.origin(name)?.syntax;
        let is_quoted = environment.value(name)?.text()?.starts_with(['"', '\'']);
        let is_refused =
            diagnostic.severity() == Severity::Error || diagnostic.code() == &QUOTED_VALUE;
        match syntax {
            Some(EnvSyntax::Shell) => None,
            Some(EnvSyntax::Literal) if is_quoted && is_refused => Some(
                "remove the quotes, which kubectl and docker keep; if a shell reads this file, pass `--env-syntax shell`",
            ),
            _ if diagnostic.hint() != INVALID_JSON.hint => None,
            None if is_quoted => Some("remove the quotes that are inside the YAML string"),
            _ => Some(
                "use double quotes in the JSON and no trailing commas, and put no quotes around it",
            ),
        }
    };
    hint().into_iter().fold(diagnostic.clone(), Diagnostic::with_hint)
}
