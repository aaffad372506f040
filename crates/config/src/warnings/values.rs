//! Values that a tool bent on their way into the environment.

use opengeni_input::{Code, Diagnostic, Env, Report, js};
use opengeni_settings::names::*;
use opengeni_settings::{Kind, Swallowed, Variable};

use super::{database, placeholders};
use crate::codes;

/// Linux's `MAX_ARG_STRLEN`, which covers `NAME=value` and a closing zero byte.
const LINUX_LIMIT: usize = 128 << 10;

/// Secrets that are trimmed or parsed before use, so that whitespace around them does no harm.
const TRIMMED: &[&str] = &[
    OPENGENI_DATABASE_URL,
    OPENGENI_ENROLLMENT_SIGNING_SECRET,
    OPENGENI_GITHUB_APP_PRIVATE_KEY,
    OPENGENI_OBJECT_STORAGE_GCS_CREDENTIALS_JSON,
    OPENGENI_SELFHOSTED_NATS_CALLOUT_ACCOUNT_SEED,
    OPENGENI_SELFHOSTED_NATS_CALLOUT_PASSWORD,
    OPENGENI_SELFHOSTED_NATS_CONTROL_PASSWORD,
    OPENGENI_SELFHOSTED_RELAY_TOKEN_SECRET,
    OPENGENI_STREAM_TOKEN_SECRET,
    OPENGENI_TEMPORAL_API_KEY,
    OPENGENI_TEMPORAL_TLS_CLIENT_PRIVATE_KEY_BASE64,
];

/// Reports the first fault of a setting's value, which `env` has under `name`.
pub(super) fn check_setting(
    variable: &Variable,
    name: &str,
    text: &str,
    needs_real_secrets: bool,
    report: &mut Report,
) {
    if name.len() + text.len() + 2 > LINUX_LIMIT {
        let predicate =
            format!("is {} KiB, and Linux allows one variable 128", text.len().div_ceil(1024));
        report.push(Diagnostic::new(&codes::OVER_LINUX_LIMIT, [name], predicate));
    }
    let fault = match (variable.kind, variable.name) {
        // Its decoder skips quotes and whitespace alike, and stops at the first `=`.
        (_, OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY) => swallowed(variable.name, text),
        (Kind::Text | Kind::List | Kind::Url, _) => swallowed(variable.name, text)
            .or_else(|| bent(text))
            .or_else(|| padded(text).filter(|_| variable.is_secret && !TRIMMED.contains(&name)))
            .or_else(|| needs_real_secrets.then(|| placeholders::in_setting(variable, text))?)
            .or_else(|| unusable(name, text)),
        (Kind::Json, _) => has_template_gap(text).then(unfilled),
        _ => None,
    };
    if let Some(fault) = fault {
        // Any later warning about this variable would be an echo.
        report.reject(fault.about(name));
    }
}

/// Reports the first fault of a variable that holds a provider's key.
pub(super) fn check_key(name: &str, text: &str, needs_real_secrets: bool, report: &mut Report) {
    let fault = swallowed(name, text)
        .or_else(|| bent(text))
        .or_else(|| padded(text))
        .or_else(|| placeholders::in_secret(text).filter(|_| needs_real_secrets));
    if let Some(fault) = fault {
        report.push_if_readable(fault.about(name));
    }
}

/// Reports a variable that is none of OpenGeni's business, if a setting was lost in its value.
pub(super) fn check_foreign(name: &str, text: &str, env: &Env, report: &mut Report) {
    // A launcher may record its own command line, whose assignments did take effect.
    let is_lost = |found: &Swallowed| found.setting.is_some_and(|it| it.find(env).is_none());
    if text.contains("OPENGENI_")
        && let Some(found) = Swallowed::all(text).find(is_lost)
    {
        report.push(found.finding(&codes::SWALLOWED_ASSIGNMENT).about(name));
    }
}

fn fault(code: &'static Code, predicate: &'static str) -> Diagnostic {
    Diagnostic::new(code, [], predicate)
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

fn bent(text: &str) -> Option<Diagnostic> {
    let text = js::trim(text);
    let is_wrapped = |(open, close): (char, char)| {
        let inside = text.strip_prefix(open).and_then(|text| text.strip_suffix(close));
        inside.is_some_and(|inside| !inside.contains(close))
    };
    if has_template_gap(text) || matches!(text, "null" | "undefined") {
        Some(unfilled())
    } else if [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].into_iter().any(is_wrapped)
    {
        Some(fault(&codes::QUOTED_VALUE, "has quotes that are part of its value"))
    } else if text.contains("e+") && js::number(text).is_some() {
        Some(fault(&codes::EXPONENT_FORM, "is text, but looks like a number in exponent form"))
    } else {
        None
    }
}

fn has_template_gap(text: &str) -> bool {
    text.contains('<') && (text.contains("<nil>") || text.contains("<no value>"))
}

fn unfilled() -> Diagnostic {
    fault(&codes::UNFILLED_VALUE, "holds what a template prints for a missing value")
}

fn padded(text: &str) -> Option<Diagnostic> {
    let predicate = "starts or ends with whitespace or a line end";
    (js::trim(text) != text).then(|| fault(&codes::PADDED_SECRET, predicate))
}

fn unusable(name: &str, text: &str) -> Option<Diagnostic> {
    match name {
        OPENGENI_CORS_ALLOW_ORIGIN_REGEX if text.starts_with('*') => Some(
            fault(&codes::UNUSABLE_TEXT, "starts with `*`, so it is no regular expression")
                .with_hint(r"write a regular expression, as in ^https://[a-z]+\.example\.com$"),
        ),
        OPENGENI_DATABASE_URL => database::fault(text),
        _ => None,
    }
}
