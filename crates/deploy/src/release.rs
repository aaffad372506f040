//! Chooses the release that a workload runs.

use opengeni_config::input::js;
use opengeni_config::input::text::quote;
use opengeni_config::{Diagnostic, Env, Release};

use crate::codes::UNKNOWN_CHART;
use crate::environment::{Environment, Pod, Value};
use crate::findings::Findings;
use crate::version::Range;

/// What chose a workload's release. Of those that apply, the first here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReleaseChoice {
    /// [`Inputs::release`](crate::Inputs::release).
    Flag,
    /// `OPENGENI_CONFIG_RELEASE`.
    Variable,
    /// The version in its image's tag, or else in its chart's label, has the digests of a release.
    Version,
    /// It has another version, so the release is only the nearest one.
    NearestVersion,
    /// Nothing names a release.
    Default,
}

/// Sets the variable by which the libraries choose. `inherited` lies under `environment`.
pub(crate) fn choose(
    flag: Option<Release>,
    environment: &mut Environment,
    inherited: &Env,
    findings: &mut Findings,
) -> ReleaseChoice {
    let named = environment.value(Release::VARIABLE).and_then(Value::text);
    let is_named = named.or(inherited.get(Release::VARIABLE)).is_some_and(|it| !js::is_blank(it));
    let stated = environment.pod.as_ref().and_then(Pod::stated_version);
    let (release, choice) = match (flag, stated) {
        (Some(release), _) => (release, ReleaseChoice::Flag),
        (None, _) if is_named => return ReleaseChoice::Variable,
        (None, None) => return ReleaseChoice::Default,
        (None, Some((build, place))) => {
            let release = Range::nearest(build).map(|it| it.release).unwrap_or_default();
            if Range::containing(build) == Some(Range::of(release)) {
                (release, ReleaseChoice::Version)
            } else {
                let warning = unknown_version(build, release);
                findings.add_at(warning, place.clone(), environment.workload());
                (release, ReleaseChoice::NearestVersion)
            }
        }
    };
    environment.insert(Release::VARIABLE, Value::of(release.as_str()), None);
    choice
}

fn unknown_version(version: &str, nearest: Release) -> Diagnostic {
    let version = quote(version);
    let predicate = format!(
        "version {version} is not one that this program follows, so it is read as release {nearest}"
    );
    Diagnostic::new(&UNKNOWN_CHART, [], predicate)
}
