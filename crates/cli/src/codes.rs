//! The kinds of finding about where values come from, and about rows of a log.

opengeni_config::input::codes! {
    /// A Secret gives a setting one value, and a later source gives it another, which wins.
    /// OpenGeni's Helm chart lists its ConfigMap after the operator's Secret, so the chart's defaults
    /// beat the Secret.
    SHADOWED_SECRET = Warning("shadowed-secret", "set it in the chart's values instead, or remove it from the Secret");

    /// Two sources give a setting different values, and the later one wins. That is often the point
    /// of having two.
    SHADOWED = Note("shadowed", "remove the earlier value if it is no longer meant");

    /// A value is not in the manifest: it comes from a Secret or ConfigMap that is managed elsewhere,
    /// or from the running pod. Rules that need it are not checked.
    UNKNOWN_VALUE = Note("unknown-value", "pass the missing values with --env-file to check them too");

    /// A container takes a variable from a key that its Secret or ConfigMap does not have, or that
    /// is not base64 in a Secret's `data`. The pod will not start.
    BROKEN_REFERENCE = Error("broken-reference", "correct the key, or mark the reference `optional: true`");

    /// A container's value has `$(NAME)`, and nothing before it sets that name. Kubernetes leaves the
    /// text as it is.
    UNRESOLVED_REFERENCE = Warning("unresolved-reference", "set the name earlier in `env`, or write $$( for the text itself");

    /// A container's variables are not written as Kubernetes wants them: a value is a YAML number or
    /// boolean, `env` is not a list, or an entry has a stray key or both `value` and `valueFrom`.
    INVALID_MANIFEST = Error("invalid-manifest", "write each entry as `- name: …` with a `value` in quotes, as Helm's `quote` gives");

    /// Two workloads define a model differently, so a turn that one accepts fails on the other.
    WORKLOADS_DISAGREE = Warning("workloads-disagree", "give the API and every worker the same model, price and context settings");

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
