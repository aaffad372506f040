use std::fmt::Display;

use opengeni_config::input::text::{escape, quote};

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
    /// The manifests do not have the workload that was named, or else any of OpenGeni's.
    #[error("the manifests have {}", lack(.wanted.as_deref(), .present))]
    NoSuchWorkload {
        /// The workload that was named.
        wanted: Option<String>,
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

fn lack(wanted: Option<&str>, present: &[String]) -> String {
    if present.is_empty() {
        return "no workloads".to_owned();
    }
    let wanted = wanted.map_or("that runs OpenGeni's API or a worker".to_owned(), quote);
    let present: Vec<_> = present.iter().map(|name| escape(name)).collect();
    format!("no workload {wanted}; --workload can pick one of: {}", present.join(", "))
}
