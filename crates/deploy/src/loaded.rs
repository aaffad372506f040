//! One distinct environment, loaded once for all the workloads that have it.

use std::cell::LazyCell;

use opengeni_config::input::Set;
use opengeni_config::settings::{Kind, Swallowed, Variable};
use opengeni_config::{Config, Diagnostic, Env, Report, Secret};

use crate::environment::Environment;

pub(crate) struct Loaded {
    pub(crate) id: usize,
    pub(crate) env: Env,
    pub(crate) config: Config,
    /// With no text of a masked variable in them.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) omitted: usize,
    /// The settings that have another variable's assignment in their value.
    pub(crate) swallowing: Set<String>,
}

impl Loaded {
    pub(crate) fn new(id: usize, environment: &Environment, inherited: Env) -> Self {
        let env = environment.export(inherited);
        let mut report = Report::default();
        let config = Config::read(&env, &mut report);

        let is_document = |name| Variable::named(name).is_some_and(|it| it.kind == Kind::Json);
        let swallowing: Set<_> = env
            .iter()
            .filter(|(name, text)| !is_document(name) && Swallowed::find(text).is_some())
            .map(|(name, _)| name.to_owned())
            .collect();
        let is_masked = |name: &str| environment.is_masked(name) || swallowing.contains(name);
        let words = LazyCell::new(|| {
            let settings = env.iter().filter(|(name, _)| Variable::named(name).is_some());
            settings.filter(|(name, _)| is_masked(name)).flat_map(|(_, text)| words(text)).collect()
        });
        let mask = |it: &Diagnostic| {
            let subject = it.variables().first().filter(|name| is_masked(name));
            let is_table = subject.and_then(|name| env.get(name)).is_some_and(is_object);
            masked(it, is_table, &words)
        };
        let diagnostics = report.diagnostics().iter().map(mask).collect();
        drop(words);
        Self { id, config, diagnostics, omitted: report.omitted(), swallowing, env }
    }
}

fn is_object(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// The parts of a value that a message could quote: itself, a list's entries, JSON's strings.
fn words(text: &str) -> impl Iterator<Item = &str> {
    [text].into_iter().chain(text.split('"')).chain(text.split(',')).map(str::trim)
}

/// Masks the ids that a message quotes from `words`, and the key of a masked table in its pointer.
fn masked<'a>(
    diagnostic: &Diagnostic,
    is_table: bool,
    words: &LazyCell<Set<&'a str>, impl FnOnce() -> Set<&'a str>>,
) -> Diagnostic {
    let is_secret = |quoted: &str| {
        // One that was cut or escaped cannot be looked up.
        let is_altered = quoted.contains(['…', '\\', '<']) && !words.is_empty();
        let is_schema_key = diagnostic.path().rsplit('/').next() == Some(quoted);
        is_altered || (words.contains(quoted) && !is_schema_key)
    };
    let hide = |text: &str| {
        let parts = text.split('`').enumerate();
        let parts =
            parts.map(|(at, it)| if at % 2 == 1 && is_secret(it) { Secret::MASK } else { it });
        parts.collect::<Vec<_>>().join("`")
    };
    let mut path: Vec<_> = diagnostic.path().split('/').collect();
    if let Some(key) = path.get_mut(1).filter(|_| is_table) {
        *key = Secret::MASK;
    }
    diagnostic.clone().map_text(hide).at(path.join("/"))
}
