//! Variables that look like OpenGeni's, and that nothing reads.

use opengeni_contracts::Release;
use opengeni_input::text::near_miss;
use opengeni_input::{Diagnostic, Report, Severity};

use crate::{ComponentVariable, Variable, codes, other_release};

const PREFIX: &str = "OPENGENI_";
/// Settings from before the oldest release that these crates follow.
const REMOVED: &[&str] = &["OPENGENI_CODEX_ROTATION_NEAR_EXHAUSTION_PCT"];

pub(super) fn looks_like_ours(name: &str) -> bool {
    has_prefix(name) || name.get(..PREFIX.len()).and_then(|it| near_miss(it, [PREFIX])).is_some()
}

fn has_prefix(name: &str) -> bool {
    name.get(..PREFIX.len()).is_some_and(|start| start.eq_ignore_ascii_case(PREFIX))
}

pub(super) fn check(name: &str, report: &mut Report) {
    if other_release::reader(name).is_some() {
        return;
    }
    if REMOVED.contains(&name) {
        report.push(Diagnostic::new(&codes::REMOVED_VARIABLE, [name], "is no longer read"));
    } else if has_prefix(name) || suggestion(name).is_some() {
        report.push_with(Severity::Warning, || unknown(name));
    }
}

fn unknown(name: &str) -> Diagnostic {
    let predicate = "is not a setting, so it has no effect";
    let warning = Diagnostic::new(&codes::UNKNOWN_VARIABLE, [name], predicate);
    match suggestion(name) {
        Some(meant) => warning.suggesting(meant),
        None => warning,
    }
}

fn suggestion(name: &str) -> Option<&'static str> {
    let settings = || Variable::all().map(|it| it.name).chain([Release::VARIABLE]);
    let names = || settings().chain(ComponentVariable::all().map(|it| it.name));
    // Most switches end in `_ENABLED`, and people add it to those that do not, or leave it out.
    let toggled =
        name.strip_suffix("_ENABLED").map_or_else(|| format!("{name}_ENABLED"), str::to_owned);
    near_miss(name, names()).or_else(|| names().find(|known| *known == toggled))
}

/// Kubernetes sets these in every pod, for each service in the namespace.
pub(super) fn is_service_link(name: &str, text: &str) -> bool {
    let is_numbered_port = |(_, rest): (&str, &str)| rest.starts_with(|c: char| c.is_ascii_digit());
    name.ends_with("_SERVICE_HOST")
        || name.contains("_SERVICE_PORT")
        || name.rsplit_once("_PORT_").is_some_and(is_numbered_port)
        || (name.ends_with("_PORT")
            && matches!(text.split_once("://"), Some(("tcp" | "udp" | "sctp", _))))
}
