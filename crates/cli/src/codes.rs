//! The kinds of finding about the rows of a file, and the list of all kinds.

use opengeni_config::input::Code;
pub(crate) use opengeni_deploy::codes::NOTHING_CHECKED;
pub(crate) use opengeni_usage_log::codes::UNKNOWN_MODEL;

opengeni_config::input::codes! {
    /// A row is not a turn, a turn's metadata or a turn execution policy.
    MALFORMED_POLICY = Error("malformed-policy", "export whole rows of `session_turns`, with their JSON unchanged");

    /// A turn's row has another model, effort or speed than its policy, or names its model by an
    /// alias that is gone. The worker fails such a turn.
    TURN_MISMATCH = Error("turn-mismatch", "if the row names its model by an alias, keep the alias until its turns have ended");

    /// A turn asked for its model by an alias that is gone, or that now stands for another model.
    REQUESTED_MODEL_MISMATCH = Error("requested-model-mismatch", "keep the alias until its turns have ended");

    /// A turn asked for a latency mode that its model no longer runs in.
    LATENCY_NOT_RUNNABLE = Error("latency-not-runnable", "keep the mode runnable in the model's `latencyModes` until its turns have ended");

    /// A model's definition has changed since the turn was accepted, so the turn would fail.
    DEFINITION_DRIFT = Error("definition-drift", "`opengeni-config diff` on the old and new configuration names the fields");
}

/// Every code of the command and of the libraries.
pub(crate) fn all() -> impl Iterator<Item = &'static Code> {
    opengeni_config::codes::all().chain(
        opengeni_deploy::codes::ALL
            .iter()
            .chain(opengeni_deploy::diff::codes::ALL)
            .chain(opengeni_usage_log::codes::ALL)
            .chain(ALL)
            .copied(),
    )
}
