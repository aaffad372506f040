//! Values that a shell, a template or an editor damaged on their way into the environment.

use opengeni_input::text::is_identifier;
use opengeni_input::{Diagnostic, Env, Report, js};

use super::placeholders;
use crate::names::*;
use crate::{Kind, Models, Settings, Swallowed, Variable, codes};

/// Linux's `MAX_ARG_STRLEN`, which covers `NAME=value` and a closing zero byte.
const LINUX_LIMIT: usize = 128 << 10;
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// Reports the first fault of a setting's value, which the environment has under `name`.
pub(super) fn check_setting(
    variable: &Variable,
    name: &str,
    text: &str,
    settings: &Settings,
    report: &mut Report,
) {
    if name.len() + text.len() + 2 > LINUX_LIMIT {
        let predicate =
            format!("is {} KiB, and Linux allows one variable 128", text.len().div_ceil(1024));
        report.push(Diagnostic::new(&codes::OVER_LINUX_LIMIT, [name], predicate));
    }
    if let Some(damage) = damage(variable, text, settings) {
        report.push_if_readable(damage.about(name));
    } else if let Some(shape) = variable.shape {
        shape.check(name, text, settings, report);
    }
}

impl Settings {
    /// The warning, about no variable yet, if a provider would refuse `key` as it is written.
    pub fn key_fault(&self, key: &str) -> Option<Diagnostic> {
        let like = &Models::OPENGENI_OPENAI_API_KEY;
        damage(like, key, self).or_else(|| like.shape?.fault(key, self))
    }
}

/// What is wrong with `text` whatever shape it should have, about no variable yet.
fn damage(variable: &Variable, text: &str, settings: &Settings) -> Option<Diagnostic> {
    let is_prose = variable.name == OPENGENI_AGENT_INSTRUCTIONS_TEMPLATE;
    match variable.kind {
        // Its decoder skips quotes and whitespace alike, and stops at the first `=`.
        _ if variable.name == OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY => {
            swallowed(variable.name, text)
        }
        Kind::Text | Kind::List | Kind::Url => swallowed(variable.name, text)
            .or_else(|| misprinted(text))
            .or_else(|| reference_fault(text).filter(|_| !is_prose))
            .or_else(|| settings.is_exposed.then(|| placeholders::in_setting(variable, text))?),
        Kind::Json if has_template_gap(text) => Some(unfilled()),
        // The catalog has better advice for a provider's key.
        Kind::Json if variable.name == OPENGENI_MODEL_PROVIDERS_JSON => None,
        Kind::Json => reference_fault(text),
        Kind::Boolean | Kind::Integer | Kind::Port | Kind::Ratio | Kind::Keyword(_) => None,
    }
}

/// The warning for a variable that is no setting, if a setting was lost in its value.
pub(super) fn lost_setting(text: &str, env: &Env) -> Option<Diagnostic> {
    if !text.contains("OPENGENI_") {
        return None;
    }
    // A launcher may record its own command line, whose assignments did take effect.
    let is_lost = |found: &Swallowed| found.setting.is_some_and(|it| it.find(env).is_none());
    Swallowed::all(text).find(is_lost).map(|found| found.finding(&codes::SWALLOWED_ASSIGNMENT))
}

fn swallowed(variable: &str, text: &str) -> Option<Diagnostic> {
    let counts = |found: &Swallowed| match variable {
        // Instructions may well show an assignment, but not that of a secret.
        OPENGENI_AGENT_INSTRUCTIONS_TEMPLATE => found.setting.is_some_and(|it| it.is_secret),
        // Each header looks like an assignment.
        OPENGENI_OTEL_EXPORTER_OTLP_HEADERS => found.setting.is_some(),
        _ => true,
    };
    Swallowed::all(text).find(counts).map(|found| found.finding(&codes::SWALLOWED_ASSIGNMENT))
}

fn misprinted(text: &str) -> Option<Diagnostic> {
    let text = js::trim(text);
    let is_inside = |(open, close): (char, char)| {
        let inside = text.strip_prefix(open).and_then(|text| text.strip_suffix(close));
        inside.is_some_and(|inside| !inside.contains(close))
    };
    if has_template_gap(text) || matches!(text, "null" | "undefined") {
        Some(unfilled())
    } else if QUOTES.into_iter().any(is_inside) {
        Some(Diagnostic::new(&codes::QUOTED_VALUE, [], "has quotes that are part of its value"))
    } else if text.contains("e+") && js::number(text).is_some() {
        let predicate = "is text, but looks like a number in exponent form";
        Some(Diagnostic::new(&codes::EXPONENT_FORM, [], predicate))
    } else {
        None
    }
}

fn has_template_gap(text: &str) -> bool {
    text.contains('<') && (text.contains("<nil>") || text.contains("<no value>"))
}

fn unfilled() -> Diagnostic {
    Diagnostic::new(&codes::UNFILLED_VALUE, [], "holds what a template prints for a missing value")
}

/// The warning, about no variable yet, if `text` has a `${NAME}` in it, an editor's `${env:NAME}`, or
/// a last word `$A_NAME`. Other programs expand those, even in JSON, and people copy their files.
pub fn reference_fault(text: &str) -> Option<Diagnostic> {
    let is_reference = |(at, _)| {
        let (before, rest): (&str, &str) = (&text[..at], &text[at + 1..]);
        let word = rest.split(['$', '"']).next().unwrap_or_default();
        if let Some((name, _)) = word.strip_prefix('{').and_then(|it| it.split_once('}')) {
            return is_identifier(name.trim_start_matches("env:"));
        }
        let starts_a_word = before.is_empty() || before.ends_with([' ', '"']);
        let is_in_capitals = word.bytes().all(|b| b.is_ascii_uppercase() || b == b'_');
        starts_a_word && is_in_capitals && word.contains('_')
    };
    text.match_indices('$').any(is_reference).then(|| {
        let predicate = "has a `$` reference that nothing has expanded";
        let hint =
            "write the value itself; OpenGeni, Kubernetes and docker expand no such reference";
        Diagnostic::new(&codes::UNFILLED_VALUE, [], predicate).with_hint(hint)
    })
}
