use std::fmt::Display;

/// Why the inputs describe no deployment. A fault in a deployment that they do describe is a
/// [`Finding`](crate::Finding) instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// A file is malformed or past a limit.
    #[error("cannot read {place}: {cause}")]
    Unreadable {
        /// The file's name, with the line where it is known.
        place: String,
        /// What is wrong, without any of the file's text.
        cause: String,
    },
    /// A manifest was given as an env file.
    #[error("{0} looks like a manifest; read it with --manifest")]
    NotAnEnvFile(String),
    /// A workload was named, and there is no manifest.
    #[error("--workload needs a manifest")]
    NoManifest,
    /// The manifests run no container.
    #[error("{0} has no workloads")]
    NoWorkloads(String),
    /// The manifests do not have the workload that is wanted.
    #[error("{manifest} has no workload {wanted}; --workload can pick one of: {}", .present.join(", "))]
    NoSuchWorkload {
        /// What the manifests are called.
        manifest: String,
        /// A description of the workload.
        wanted: String,
        /// The workloads that they do have.
        present: Vec<String>,
    },
    /// Many workloads have a large configuration, and each differs from the others.
    #[error(
        "the workloads differ, and together have more than 200,000 models or 16 MiB of variables, \
         or more than 20 different APIs share their workers; check one at a time with --workload"
    )]
    TooManyEnvironments,
}

impl InputError {
    pub(crate) fn unreadable(place: impl Display, cause: impl Into<String>) -> Self {
        Self::Unreadable { place: place.to_string(), cause: cause.into() }
    }
}
