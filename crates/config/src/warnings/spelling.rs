//! Variables that look like OpenGeni's, and that nothing reads.

use std::sync::LazyLock;

use opengeni_input::text::near_miss;
use opengeni_input::{Diagnostic, Report, Set, Severity};
use opengeni_settings::{Release, Variable};

use crate::codes;

const PREFIX: &str = "OPENGENI_";
const REMOVED: &[&str] = &["OPENGENI_CODEX_ROTATION_NEAR_EXHAUSTION_PCT"];
/// What the web app, the relay, the migrations and the deployment scripts read.
static OTHER_COMPONENTS: LazyLock<Set<&str>> =
    LazyLock::new(|| include_str!("other_components.txt").lines().collect());

pub(super) fn check(name: &str, text: &str, report: &mut Report) {
    let start = name.get(..PREFIX.len()).unwrap_or_default();
    let has_prefix = start.eq_ignore_ascii_case(PREFIX);
    let is_like_ours = has_prefix || near_miss(start, [PREFIX]).is_some();
    if !is_like_ours || is_service_link(name, text) || OTHER_COMPONENTS.contains(name) {
        return;
    }
    if REMOVED.contains(&name) {
        report.push_if_readable(Diagnostic::new(
            &codes::REMOVED_VARIABLE,
            [name],
            "is no longer read",
        ));
    } else if has_prefix || suggestion(name).is_some() {
        report.push_with(Severity::Warning, || {
            let warning = Diagnostic::new(
                &codes::UNKNOWN_VARIABLE,
                [name],
                "is not a setting, so it has no effect",
            );
            match suggestion(name) {
                Some(meant) => warning.with_hint(format!("did you mean {meant}?")),
                None => warning,
            }
        });
    }
}

pub(super) fn other_release(variable: &Variable, release: Release, report: &mut Report) {
    let Some(other) = variable.releases().next_back() else { return };
    let choose = format!("if the deployment runs {other}, set {}={other}", Release::VARIABLE);
    let (code, hint) = if other < release {
        (&codes::REMOVED_VARIABLE, format!("remove it or, {choose}"))
    } else {
        (&codes::LATER_VARIABLE, choose)
    };
    let predicate = format!("is a setting of release {other}, but {release} is in use");
    let warning = Diagnostic::new(code, [variable.name], predicate).given([Release::VARIABLE]);
    report.push_if_readable(warning.with_hint(hint));
}

fn suggestion(name: &str) -> Option<&'static str> {
    let names = || Variable::all().map(|variable| variable.name);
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
