//! Values that a tool bent on their way into the environment.

use opengeni_input::{Diagnostic, Report, js};
use opengeni_settings::names::*;
use opengeni_settings::{Kind, Variable};

use crate::codes;

/// Linux's `MAX_ARG_STRLEN`, which covers `NAME=value` and a closing zero byte.
const LINUX_LIMIT: usize = 128 << 10;

/// Secrets that are trimmed or parsed before use, so that whitespace around them does no harm.
const TRIMMED: &[&str] = &[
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

pub(super) fn check(variable: &Variable, name: &str, text: &str, report: &mut Report) {
    if name.len() + text.len() + 2 > LINUX_LIMIT {
        let predicate =
            format!("is {} KiB, and Linux allows one variable 128", text.len().div_ceil(1024));
        // It holds even if the value has errors of its own.
        report.push_with(codes::OVER_LINUX_LIMIT.severity, || {
            Diagnostic::new(&codes::OVER_LINUX_LIMIT, [name], predicate)
        });
    }
    if matches!(variable.kind, Kind::Text | Kind::List | Kind::Url) {
        check_content(name, text, report);
    }
    match variable.kind {
        // Its decoder skips quotes and whitespace alike.
        Kind::Text if name == OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY => {}
        Kind::Text if variable.is_secret && !TRIMMED.contains(&name) => {
            check_secret(name, text, report)
        }
        Kind::Text | Kind::List => check_text(name, text, report),
        _ => {}
    }
}

fn check_content(name: &str, text: &str, report: &mut Report) {
    let assigned = |word: &str| Variable::named(word.split_once('=')?.0);
    let (code, predicate) = match (name, text.split_whitespace().skip(1).find_map(assigned)) {
        // Instructions may well mention a setting.
        (OPENGENI_AGENT_INSTRUCTIONS_TEMPLATE, _) => return,
        (_, Some(other)) => (
            &codes::SWALLOWED_ASSIGNMENT,
            format!("has an assignment of {} in its value", other.name),
        ),
        (OPENGENI_CORS_ALLOW_ORIGIN_REGEX, _) if text.starts_with('*') => {
            (&codes::UNUSABLE_TEXT, "starts with `*`, so it is no regular expression".to_owned())
        }
        (OPENGENI_DATABASE_URL, _) if !text.contains("://") => {
            (&codes::UNUSABLE_TEXT, "does not start with postgres://".to_owned())
        }
        _ => return,
    };
    report.push_if_readable(Diagnostic::new(code, [name], predicate));
}

pub(super) fn check_secret(name: &str, text: &str, report: &mut Report) {
    if js::trim(text) != text {
        report.push_if_readable(Diagnostic::new(
            &codes::PADDED_SECRET,
            [name],
            "starts or ends with whitespace or a line end",
        ));
    }
    check_text(name, text, report);
}

fn check_text(name: &str, text: &str, report: &mut Report) {
    let text = js::trim(text);
    let is_wrapped = |(open, close): (char, char)| {
        let inside = text.strip_prefix(open).and_then(|text| text.strip_suffix(close));
        inside.is_some_and(|inside| !inside.contains(close))
    };
    if [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].into_iter().any(is_wrapped) {
        report.push_if_readable(Diagnostic::new(
            &codes::QUOTED_VALUE,
            [name],
            "has quotes that are part of its value",
        ));
    } else if text.contains("e+") && js::number(text).is_some() {
        report.push_if_readable(Diagnostic::new(
            &codes::EXPONENT_FORM,
            [name],
            "is text, but looks like a number in exponent form",
        ));
    }
}
