//! What a manifest says of the workload that has an environment.

use crate::source::Place;

/// What a workload does with turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// It accepts them.
    Api,
    /// It runs them.
    Worker,
    /// It loads the settings and handles no turn, as the outbox dispatcher and the jobs do.
    Auxiliary,
}

pub(crate) struct Pod {
    pub(crate) name: String,
    pub(crate) namespace: Option<String>,
    pub(crate) role: Role,
    /// Where its container is.
    pub(crate) place: Place,
    /// Those that its container declares.
    pub(crate) ports: Vec<u16>,
    pub(crate) image: Option<Located>,
    pub(crate) chart_version: Option<Located>,
}

/// A text of a manifest, and where it stands.
pub(crate) struct Located {
    pub(crate) text: String,
    pub(crate) place: Place,
}
