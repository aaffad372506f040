//! Reads declared variables from an environment, under the release that it chooses.

use opengeni_contracts::Release;
use opengeni_input::{Env, Report, js, text};

use crate::formats::{Format, entries, invalid, switch};
use crate::{Bounds, Kind, Swallowed, Variable, codes, other_release};

/// An environment and its release.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) env: &'a Env,
    pub(crate) release: Release,
}

impl<'a> Source<'a> {
    pub(crate) fn new(env: &'a Env, report: &mut Report) -> Self {
        let release =
            Release::from_env(env).map_err(|error| report.reject(error)).unwrap_or_default();
        Self { env, release }
    }

    /// Gives `field` the variable's value, unless that is unset or faulty.
    pub(crate) fn assign<F: Format>(
        self,
        field: &mut F::Value,
        variable: &Variable,
        report: &mut Report,
    ) {
        let text = self.text(variable, report);
        if let Some(value) = text.and_then(|(name, text)| report.accept(name, F::read(text))) {
            *field = value;
        }
    }

    /// The name under which the variable is set, and its text if the release admits that.
    fn text(self, variable: &Variable, report: &mut Report) -> Option<(&'static str, &'a str)> {
        if !variable.is_in(self.release) {
            return None;
        }
        let (name, text) =
            variable.names().find_map(|name| Some((name, self.env.read(name).transpose()?)))?;
        let text = text.map_err(|error| report.reject(error)).ok()?;
        let text = if variable.is_trimmed { js::trim(text) } else { text };
        if admits(variable, text, self.release) {
            return Some((name, text));
        }
        let error = if let Some(swallowed) = Swallowed::find(text) {
            swallowed.finding(&codes::INVALID_VALUE)
        } else if let Some(other) = variable.releases().find(|&it| admits(variable, text, it)) {
            other_release::refusal(variable, text, other, self.env, self.release, report)
        } else {
            invalid(variable.loads(self.release)).with_hint(correction(
                variable,
                text,
                self.release,
            ))
        };
        report.reject(error.about(name));
        None
    }
}

fn admits(variable: &Variable, text: &str, release: Release) -> bool {
    let is_word = |text: &str| variable.words(release).any(|word| word == text);
    let is_of_its_kind = match variable.kind {
        Kind::Boolean => switch(text).is_some(),
        Kind::Ratio => js::number(text).is_some_and(f64::is_finite),
        Kind::Keyword(_) => is_word(text),
        Kind::List if !variable.words.is_empty() => entries(text).all(is_word),
        _ => true,
    };
    is_of_its_kind && variable.bounds(release).admit(text)
}

/// How to correct `text`, without repeating it.
fn correction(variable: &Variable, text: &str, release: Release) -> String {
    let is_admitted = |text: &str| admits(variable, text, release);
    let trimmed = js::trim(text);
    if variable.kind == Kind::Port && text.starts_with("tcp://") {
        return "tcp://… comes from a Kubernetes service link: set this variable yourself, \
                or set `enableServiceLinks: false` on the pod"
            .to_owned();
    }
    if matches!(trimmed, "<nil>" | "<no value>") {
        return "a template printed it for a missing value: supply that value".to_owned();
    }
    if is_admitted(trimmed) {
        return "remove the whitespace around it".to_owned();
    }
    if is_admitted(trimmed.trim_matches(['"', '\'', '“', '”', '‘', '’'])) {
        return "remove the quotes, which are part of the value here".to_owned();
    }
    if trimmed.split_once(" #").is_some_and(|(value, _)| is_admitted(js::trim(value))) {
        return "move the comment to a line of its own".to_owned();
    }
    let mut unknown = entries(text).filter(|entry| !is_admitted(entry));
    if let Some(word) = unknown.find_map(|entry| text::near_miss(entry, variable.words(release))) {
        return format!("did you mean `{word}`?");
    }
    let example = match (variable.bounds(release), variable.default(release)) {
        (Bounds::Length(longest), _) => {
            return format!("shorten it by {} characters", js::length(text) - longest);
        }
        (Bounds::Pattern(pattern), _) => pattern.example.to_owned(),
        (Bounds::Whole { minimum, .. }, "") => minimum.to_string(),
        (_, "") => variable.words(release).next().unwrap_or("true").to_owned(),
        (_, default) => default.to_owned(),
    };
    if matches!(variable.kind, Kind::Integer | Kind::Port) && js::whole_number(text).is_some() {
        return format!("choose a number in that range, such as {example}");
    }
    format!("write it as in {}={example}", variable.name)
}
