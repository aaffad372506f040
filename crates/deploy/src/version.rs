//! OpenGeni's own versions, as images and charts name them, and which of them write the same digests.

use opengeni_config::Release;

use crate::environment::Pod;
use crate::source::Place;

/// A version of OpenGeni, such as 0.22.1. It is not the version of its config package.
type Version = [u32; 3];

/// Versions that give every model the same digest, so that they run each other's turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    first: Version,
    last: Version,
    /// The release that these versions are read as.
    pub(crate) release: Release,
}

/// Measured by running the config package of each tag. 0.22.2 and 0.22.38 are left out, because each
/// was built on both sides of a change.
const RANGES: [Range; 7] = [
    Range::of(Release::V0_6_9),
    Range { first: [0, 22, 3], last: [0, 22, 37], release: Release::V0_6_9 },
    Range { first: [0, 22, 39], last: [0, 22, 48], release: Release::V0_6_9 },
    Range { first: [0, 22, 50], last: [0, 22, 51], release: Release::V0_6_9 },
    Range { first: [0, 22, 52], last: [0, 22, 91], release: Release::V0_6_9 },
    Range { first: [0, 22, 92], last: [0, 23, 11], release: Release::V0_18_0 },
    Range::of(Release::V0_18_0),
];

impl Range {
    /// The versions that have the digests of `release` itself.
    pub(crate) const fn of(release: Release) -> Self {
        match release {
            Release::V0_6_9 => Self { first: [0, 22, 0], last: [0, 22, 1], release },
            Release::V0_18_0 => Self { first: [0, 23, 12], last: [0, 23, 12], release },
        }
    }

    /// The one that has `1.2.3` or `v1.2.3`. With a suffix, as in `1.2.3-rc.1`, it is another build.
    pub(crate) fn containing(build: &str) -> Option<Self> {
        let version = parse(build)?;
        RANGES.into_iter().find(|range| (range.first..=range.last).contains(&version))
    }

    /// The best guess for any build of a version. A version in no range goes with the one before it.
    pub(crate) fn nearest(build: &str) -> Option<Self> {
        let version = parse(build.split(['-', '+', '_']).next()?)?;
        RANGES.into_iter().rfind(|range| range.first <= version)
    }
}

fn parse(text: &str) -> Option<Version> {
    let numbers = text.strip_prefix('v').unwrap_or(text).split('.');
    numbers.map(|it| it.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl Pod {
    /// The tag of `registry:5000/repository:tag@digest`.
    pub(crate) fn tag(&self) -> Option<&str> {
        let name = self.image.as_ref()?.text.split('@').next()?;
        name.rsplit_once(':').map(|(_, tag)| tag).filter(|tag| !tag.contains('/'))
    }

    pub(crate) fn digest(&self) -> Option<&str> {
        self.image.as_ref()?.text.split('@').nth(1)
    }

    /// What says which code runs. The chart's label counts only for an image that says nothing.
    pub(crate) fn build(&self) -> Option<&str> {
        let label = self.chart_version.as_ref().map(|label| label.text.as_str());
        self.tag().or(self.digest()).or(label)
    }

    /// The versions that it shares its digests with, if its build is among those measured.
    pub(crate) fn range(&self) -> Option<Range> {
        Range::containing(self.build()?)
    }

    /// The best hint at its version: the image's tag if that has one, or else the chart's label.
    pub(crate) fn stated_version(&self) -> Option<(&str, &Place)> {
        match self.tag().filter(|tag| Range::nearest(tag).is_some()) {
            Some(tag) => Some((tag, &self.image.as_ref()?.place)),
            None => self.chart_version.as_ref().map(|label| (label.text.as_str(), &label.place)),
        }
    }
}
