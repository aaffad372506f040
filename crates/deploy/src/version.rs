//! OpenGeni's own versions, as images and charts name them, and which of them write the same digests.

use std::fmt;

use opengeni_config::Release;

use crate::environment::Pod;

/// A version of OpenGeni, such as 0.22.1. It is not the version of its config package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version([u32; 3]);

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
    Range::new([0, 22, 3], [0, 22, 37], Release::V0_6_9),
    Range::new([0, 22, 39], [0, 22, 48], Release::V0_6_9),
    Range::new([0, 22, 50], [0, 22, 51], Release::V0_6_9),
    Range::new([0, 22, 52], [0, 22, 91], Release::V0_6_9),
    Range::new([0, 22, 92], [0, 23, 11], Release::V0_18_0),
    Range::of(Release::V0_18_0),
];

impl Range {
    const fn new(first: [u32; 3], last: [u32; 3], release: Release) -> Self {
        Self { first: Version(first), last: Version(last), release }
    }

    /// The versions that have the digests of `release` itself.
    pub(crate) const fn of(release: Release) -> Self {
        match release {
            Release::V0_6_9 => Self::new([0, 22, 0], [0, 22, 1], release),
            Release::V0_18_0 => Self::new([0, 23, 12], [0, 23, 12], release),
        }
    }
}

impl Version {
    /// Reads `1.2.3` or `v1.2.3`. With a suffix, as in `1.2.3-rc.1`, it is some other build.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers = text.strip_prefix('v').unwrap_or(text).split('.');
        let numbers: Vec<u32> = numbers.map(|it| it.parse().ok()).collect::<Option<_>>()?;
        numbers.try_into().ok().map(Self)
    }

    /// The version that a build such as `1.2.3-rc.1` or `1.2.3+local` was made from.
    pub(crate) fn of_build(text: &str) -> Option<Self> {
        Self::parse(text.split(['-', '+', '_']).next()?)
    }

    pub(crate) fn range(self) -> Option<Range> {
        RANGES.into_iter().find(|range| (range.first..=range.last).contains(&self))
    }

    /// The release to read it as. A version in no range goes with the one before it.
    pub(crate) fn nearest_release(self) -> Release {
        let earlier = RANGES.iter().rfind(|range| range.first <= self);
        earlier.map_or_else(Release::default, |range| range.release)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

/// What follows the repository in `registry:5000/repository:tag@digest`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Image<'a> {
    pub(crate) tag: Option<&'a str>,
    pub(crate) digest: Option<&'a str>,
}

impl<'a> Image<'a> {
    pub(crate) fn parse(reference: &'a str) -> Self {
        let (name, digest) = match reference.split_once('@') {
            Some((name, digest)) => (name, Some(digest)),
            None => (reference, None),
        };
        let tag = name.rsplit_once(':').map(|(_, tag)| tag).filter(|tag| !tag.contains('/'));
        Self { tag, digest }
    }
}

impl Pod {
    /// What says which code runs: the image's tag, or else its digest. For an image that has
    /// neither, it is the chart's label.
    pub(crate) fn build(&self) -> Option<&str> {
        let Image { tag, digest } = self.image_parts();
        tag.or(digest).or(self.label())
    }

    pub(crate) fn label(&self) -> Option<&str> {
        self.chart_version.as_ref().map(|label| label.text.as_str())
    }

    /// The versions that it shares its digests with, if its build is among those measured.
    pub(crate) fn range(&self) -> Option<Range> {
        Version::parse(self.build()?)?.range()
    }

    pub(crate) fn image_parts(&self) -> Image<'_> {
        self.image.as_ref().map(|image| Image::parse(&image.text)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_registrys_port_is_no_tag() {
        let tag = |reference| Image::parse(reference).tag;
        assert_eq!(tag("registry.example:5000/opengeni-api"), None);
        assert_eq!(tag("opengeni-api@sha256:1a2b"), None);
        assert_eq!(tag("registry.example:5000/opengeni-api:0.22.0@sha256:1a2b"), Some("0.22.0"));
    }

    #[test]
    fn a_version_that_was_not_measured_has_a_release_but_no_range() {
        for (text, release) in [("0.1.0", "0.6.9"), ("0.22.38", "0.6.9"), ("2.0.0", "0.18.0")] {
            let version = Version::parse(text).unwrap();
            assert_eq!((version.range(), version.nearest_release().as_str()), (None, release));
        }
    }
}
