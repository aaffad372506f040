//! Variables that look like OpenGeni's, and that nothing reads.

use std::sync::LazyLock;

use opengeni_contracts::Release;
use opengeni_input::text::near_miss;
use opengeni_input::{Diagnostic, Keyword, Map, Report, Severity};
use opengeni_settings::Variable;

use crate::codes;

const PREFIX: &str = "OPENGENI_";
/// Settings from before the oldest release that these crates follow.
const REMOVED: &[&str] = &["OPENGENI_CODEX_ROTATION_NEAR_EXHAUSTION_PCT"];

/// What the web app, the relay, the migrations, the sidecars and the deployment scripts read, each
/// with the release that added it.
static OTHER_COMPONENTS: LazyLock<Map<&str, Release>> = LazyLock::new(|| {
    let added = |release| match release {
        Release::V0_6_9 => include_str!("other_components/0.6.9.txt"),
        Release::V0_18_0 => include_str!("other_components/0.18.0.txt"),
    };
    let names = |&release| added(release).lines().map(move |name| (name, release));
    Release::ALL.iter().flat_map(names).collect()
});

pub(super) fn looks_like_ours(name: &str) -> bool {
    has_prefix(name) || name.get(..PREFIX.len()).and_then(|it| near_miss(it, [PREFIX])).is_some()
}

fn has_prefix(name: &str) -> bool {
    name.get(..PREFIX.len()).is_some_and(|start| start.eq_ignore_ascii_case(PREFIX))
}

pub(super) fn check(name: &str, text: &str, release: Release, report: &mut Report) {
    if is_service_link(name, text) {
        return;
    }
    let reader = Variable::named(name).and_then(|variable| variable.releases().next_back());
    match (reader, OTHER_COMPONENTS.get(name)) {
        (_, Some(&since)) if release.includes(since) => {}
        (Some(other), _) | (_, Some(&other)) => other_release(name, other, release, report),
        _ if REMOVED.contains(&name) => {
            report.push(Diagnostic::new(&codes::REMOVED_VARIABLE, [name], "is no longer read"));
        }
        _ if has_prefix(name) || suggestion(name).is_some() => {
            report.push_with(Severity::Warning, || unknown(name));
        }
        _ => {}
    }
}

fn other_release(name: &str, other: Release, release: Release, report: &mut Report) {
    let (code, hint) = if release.includes(other) {
        (&codes::REMOVED_VARIABLE, format!("remove it or, {}", other.advice()))
    } else {
        (&codes::LATER_VARIABLE, other.advice())
    };
    let warning = Diagnostic::new(code, [name], release.lacks(other));
    report.push_if_readable(warning.given([Release::VARIABLE]).with_hint(hint));
}

fn unknown(name: &str) -> Diagnostic {
    let predicate = "is not a setting, so it has no effect";
    let warning = Diagnostic::new(&codes::UNKNOWN_VARIABLE, [name], predicate);
    match suggestion(name) {
        Some(meant) => warning.with_hint(format!("did you mean {meant}?")),
        None => warning,
    }
}

fn suggestion(name: &str) -> Option<&'static str> {
    let names = || Variable::all().map(|variable| variable.name).chain([Release::VARIABLE]);
    // Most switches end in `_ENABLED`, and people add it to those that do not, or leave it out.
    let toggled =
        name.strip_suffix("_ENABLED").map_or_else(|| format!("{name}_ENABLED"), str::to_owned);
    near_miss(name, names()).or_else(|| names().find(|known| *known == toggled))
}

/// Kubernetes sets these in every pod, for each service in the namespace.
fn is_service_link(name: &str, text: &str) -> bool {
    let is_numbered_port = |(_, rest): (&str, &str)| rest.starts_with(|c: char| c.is_ascii_digit());
    name.ends_with("_SERVICE_HOST")
        || name.contains("_SERVICE_PORT")
        || name.rsplit_once("_PORT_").is_some_and(is_numbered_port)
        || (name.ends_with("_PORT")
            && matches!(text.split_once("://"), Some(("tcp" | "udp" | "sctp", _))))
}
