//! Reads declared variables from an environment, under the release that it chooses.

use opengeni_contracts::Release;
use opengeni_input::{Env, Report, js, text};

use crate::formats::{Format, entries, invalid, switch};
use crate::{Bounds, Kind, Swallowed, Variable, codes, other_release};

/// One pass over an environment.
pub(crate) struct Loader<'a> {
    pub(crate) env: &'a Env,
    pub(crate) release: Release,
    pub(crate) report: &'a mut Report,
    /// The settings that the environment has given a value so far.
    assigned: Vec<&'static str>,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(env: &'a Env, report: &'a mut Report) -> Self {
        let release =
            Release::from_env(env).map_err(|error| report.reject(error)).unwrap_or_default();
        Self { env, release, report, assigned: Vec::new() }
    }

    pub(crate) fn has(&self, variable: &str) -> bool {
        self.assigned.contains(&variable)
    }

    /// Gives `field` the variable's value, unless that is unset or faulty.
    pub(crate) fn assign<F: Format>(&mut self, field: &mut F::Value, variable: &Variable) {
        if let Some((name, text)) = self.text(variable)
            && let Some(value) = self.report.accept(name, F::read(text))
        {
            *field = value;
            self.assigned.push(variable.name);
        }
    }

    /// The name under which the variable is set, and its text if the release admits that.
    fn text(&mut self, variable: &Variable) -> Option<(&'static str, &'a str)> {
        if !variable.is_in(self.release) {
            return None;
        }
        let (name, text) =
            variable.names().find_map(|name| Some((name, self.env.read(name).transpose()?)))?;
        let text = text.map_err(|error| self.report.reject(error)).ok()?;
        let text = if variable.is_trimmed { js::trim(text) } else { text };
        if admits(variable, text, self.release) {
            return Some((name, text));
        }
        let error = if let Some(swallowed) = Swallowed::find(text) {
            swallowed.finding(&codes::INVALID_VALUE)
        } else if let Some(other) = variable.releases().find(|&it| admits(variable, text, it)) {
            other_release::refusal(variable, text, other, self.env, self.release, self.report)
        } else {
            let hint = correction(variable, text, self.release);
            invalid(variable.loads(self.release)).with_hint(hint)
        };
        self.report.reject(error.about(name));
        None
    }
}

fn admits(variable: &Variable, text: &str, release: Release) -> bool {
    let words = (variable.words)(release);
    let is_of_its_kind = match variable.kind {
        Kind::Boolean => switch(text).is_some(),
        Kind::Ratio => js::number(text).is_some_and(f64::is_finite),
        Kind::Keyword(_) => words.contains(&text),
        Kind::List if !words.is_empty() => entries(text).all(|entry| words.contains(&entry)),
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
