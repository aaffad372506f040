//! Chooses the release that a workload runs.

use opengeni_config::input::text::quote;
use opengeni_config::input::{Keyword, js};
use opengeni_config::{Diagnostic, Env, Release};

use crate::codes::UNKNOWN_CHART;
use crate::environment::{Environment, Located, Value};
use crate::findings::Findings;

/// What chose a workload's release. Of those that apply, the first here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReleaseChoice {
    /// [`Inputs::release`](crate::Inputs::release).
    Flag,
    /// `OPENGENI_CONFIG_RELEASE`.
    Variable,
    /// The [chart's version](crate::Workload::chart_version) is that of a release.
    Chart,
    /// The chart has another version, so the release is only the nearest one.
    NearestChart,
    /// Nothing names a release.
    Default,
}

/// Names both ways to choose `release`, for a hint.
pub fn how_to_choose(release: Release) -> String {
    release.advice()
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
    let chart = environment.pod.as_ref().and_then(|pod| pod.chart_version.as_ref());
    let (release, choice) = match (flag, chart) {
        (Some(release), _) => (release, ReleaseChoice::Flag),
        (None, _) if is_named => return ReleaseChoice::Variable,
        (None, None) => return ReleaseChoice::Default,
        (None, Some(Located { text: version, place })) => {
            let number = version.strip_prefix('v').unwrap_or(version);
            let release = nearest(number);
            if release.chart_version() == number {
                (release, ReleaseChoice::Chart)
            } else {
                findings.add_at(
                    unknown_chart(version, release),
                    place.clone(),
                    environment.workload(),
                );
                (release, ReleaseChoice::NearestChart)
            }
        }
    };
    environment.insert(Release::VARIABLE, Value::of(release.as_str()), None);
    choice
}

fn unknown_chart(version: &str, nearest: Release) -> Diagnostic {
    let (version, chart) = (quote(version), nearest.chart_version());
    let predicate = format!(
        "chart {version} is not one that this program follows, so it is read as release {nearest} (chart {chart})"
    );
    Diagnostic::new(&UNKNOWN_CHART, [], predicate)
}

/// Text that is no version, such as a commit, gets the default.
fn nearest(version: &str) -> Release {
    let Some(wanted) = position(version) else { return Release::default() };
    let distance = |it: &Release| position(it.chart_version()).map(|at| at.abs_diff(wanted));
    Release::ALL.iter().copied().min_by_key(distance).unwrap_or_default()
}

fn position(version: &str) -> Option<u64> {
    let mut parts = version.split(['.', '-', '+', '_']).map(|part| part.parse::<u16>().ok());
    (0..3).try_fold(0, |position, _| Some(position * 1_000 + u64::from(parts.next()??)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_version_has_a_nearest_release() {
        assert_eq!(
            ["0.1.0", "0.22.80", "0.23.0", "0.23.12-rc.1", "2.0.0", "4f1c9a7"]
                .map(|it| nearest(it).as_str()),
            ["0.6.9", "0.6.9", "0.18.0", "0.18.0", "0.18.0", "0.6.9"]
        );
    }
}
