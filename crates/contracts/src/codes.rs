//! The kinds of finding about releases.

opengeni_input::codes! {
    /// A word or key belongs to another release of OpenGeni than the one in use. Nothing switches the
    /// release by itself, because that would move every digest.
    OTHER_RELEASE = Error("other-release", "set OPENGENI_CONFIG_RELEASE to the release that the deployment runs");
}
