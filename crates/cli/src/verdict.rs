//! How a command ends.

/// What a command that ran to its end made of its input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Sound,
    Faulty,
}

impl Verdict {
    pub(crate) fn of(is_sound: bool) -> Self {
        if is_sound { Self::Sound } else { Self::Faulty }
    }
}

/// An error that lies in the configuration, rather than in the call or a file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Fault(String);

impl Fault {
    pub(crate) fn of(error: impl std::fmt::Display) -> Self {
        Self(error.to_string())
    }
}
