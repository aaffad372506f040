//! The releases of `@opengeni/config`, and how the types of this crate differ between them.

opengeni_input::keywords! {
    /// The release of `@opengeni/config` that a deployment runs. Its Rust services must agree with
    /// that one, because digests, prices and the stored policy differ between releases.
    ///
    /// ```
    /// use opengeni_contracts::Release;
    ///
    /// assert_eq!(Release::default().as_str(), "0.6.9");
    /// assert_eq!("0.18.0".parse::<Release>()?.chart_version(), "0.23.12");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(Default)]
    pub enum Release {
        /// Release 0.6.9.
        #[default]
        V0_6_9 = "0.6.9",
        /// Release 0.18.0.
        V0_18_0 = "0.18.0",
    }
}

impl Release {
    /// The variable that chooses the release.
    pub const VARIABLE: &str = "OPENGENI_CONFIG_RELEASE";

    /// The version of the Helm chart that ships it.
    pub const fn chart_version(self) -> &'static str {
        match self {
            Self::V0_6_9 => "0.22.0",
            Self::V0_18_0 => "0.23.12",
        }
    }
}
