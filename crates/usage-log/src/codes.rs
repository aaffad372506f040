//! The kinds of finding about a usage log or stored turns.

opengeni_config::input::codes! {
    /// A row of a usage log should have token counts, and has none that can be priced.
    MALFORMED_USAGE = Error("malformed-usage", "export the row unchanged, or log the provider's `usage` object as it is");

    /// A record of a CSV file has more or fewer cells than its header, or a quote that is never closed.
    INVALID_CSV = Error("invalid-csv", "export the table again with `psql --csv`; the file may have been cut short");

    /// A row's model is not in the catalog, or a stored policy's id now belongs to no model.
    UNKNOWN_MODEL = Error("unknown-model", "use the environment that the row was written under, or put the model back");

    /// A reply names an upstream id that several models have, and each may have its own price.
    AMBIGUOUS_MODEL = Error("ambiguous-model", "name the model on the command line: `cost MODEL --usage FILE`");

    /// A row's model is in the catalog, but has no price.
    MISSING_PRICING = Error("missing-pricing", "give the model `pricing` in the registry");

    /// A gateway sent a call to a provider that OpenGeni has not approved for the model. The worker
    /// fails such a turn, and debits nothing.
    UNAPPROVED_ROUTE = Error("unapproved-route", "take the call's cost from the gateway's own report");

    /// A row's cost, or the total with it, is above 2^53 − 1 micros.
    OVERFLOW = Error("overflow", "check the row's counts and the model's rates");

    /// A log is grouped by day or month, and a row's timestamp cannot be read.
    INVALID_TIMESTAMP = Error("invalid-timestamp", "write it as 2026-12-01T10:00:00Z, or in seconds since 1970");

    /// A log is grouped by a field that none of its rows has.
    UNKNOWN_FIELD = Error("unknown-field", "give --by a field of the rows, in the same letter case");

    /// Rows that have the same turn and source key, or the same reply's id, say different things
    /// about their call. It is left out of the totals.
    CONFLICTING_COPIES = Error("conflicting-copies", "search the files for the row's source key or id, and remove the copy that is wrong");

    /// OpenGeni recorded another price for a model's calls than the configuration gives.
    PRICE_DIFFERS = Error("price-differs", "name the configuration and the release that were deployed at the time; if a price changed, split the export there");

    /// The worker's lines have no source key under release 0.18.0, so they cannot be told from other
    /// rows for the same calls. A log has both, and its total may count calls twice.
    MIXED_USAGE = Error("mixed-usage", "price the worker's log and the other rows separately");

    /// The worker's lines have no source key under release 0.18.0. Those with the same millisecond,
    /// model and counts are taken for one call, as when two logs overlap, but they could be several.
    /// The command fails on this warning, unless it is allowed.
    REPEATED_LINES = Warning("repeated-lines", "if the logs overlap, pass `--allow repeated-lines`; an export of the database needs no guess");

    /// Lines that have token counts were skipped, because their `message` or `type` is not that of a call.
    SKIPPED_COUNTS = Warning("skipped-counts", "if they are calls, put their counts under `usage`, or remove `message`");

    /// OpenGeni debits the cost that its gateway reports for a call, and only a fact or the reply has
    /// that cost. Without it, a ledger entry's price cannot be checked, and any other row is priced
    /// at the model's rates. The command fails on this warning, unless it is allowed.
    ESTIMATED_COST = Warning("estimated-cost", "add an export of `model_call_facts` for the exact debit, or pass `--allow estimated-cost` to accept the estimate");

    /// A model costs more at another latency mode, and no row says at which one a call ran, so it is
    /// priced at the standard one. The command fails on this warning, unless it is allowed.
    ASSUMED_LATENCY = Warning("assumed-latency", "export each row with its turn's `latency_mode`, or pass --latency; `--allow assumed-latency` accepts the guess");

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
