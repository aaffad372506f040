//! The kinds of finding about the rows of a file, and the list of all kinds.

use opengeni_config::input::Code;

opengeni_config::input::codes! {
    /// A command found nothing to check: no policy, no row of usage, or no model to audit. An empty
    /// export is the usual cause. It is the one error that `--allow` accepts.
    NOTHING_CHECKED = Error("nothing-checked", "check that the file is the right one, or pass `--allow nothing-checked` if it may be empty");

    /// A row of a usage log has no token counts that can be priced, or has them as text.
    MALFORMED_USAGE = Error("malformed-usage", "log the provider's `usage` object as it is");

    /// A row's model is not in the catalog, or a stored policy's id now belongs to no model.
    UNKNOWN_MODEL = Error("unknown-model", "use the environment that the row was written under, or put the model back");

    /// A row's model is in the catalog, but has no price.
    MISSING_PRICING = Error("missing-pricing", "give the model `pricing` in the registry");

    /// A row's cost, or the total with it, is above 2^53 − 1 micros.
    OVERFLOW = Error("overflow", "check the row's counts and the model's rates");

    /// A row is neither a turn execution policy nor metadata that holds one.
    MALFORMED_POLICY = Error("malformed-policy", "export the stored JSON unchanged, one turn to a line");

    /// A turn asked for its model by an alias that is gone, or that now stands for another model.
    REQUESTED_MODEL_MISMATCH = Error("requested-model-mismatch", "keep the alias until its turns have ended");

    /// A model's definition has changed since the turn was accepted, so the turn would fail.
    DEFINITION_DRIFT = Error("definition-drift", "`opengeni-config diff` on the old and new configuration names the fields");
}

/// Every code of the command and of the libraries.
pub(crate) fn all() -> impl Iterator<Item = &'static Code> {
    opengeni_config::codes::all().chain(opengeni_deploy::codes::ALL.iter().chain(ALL).copied())
}
