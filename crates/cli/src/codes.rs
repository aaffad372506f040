//! The kinds of finding about where values come from.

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

    /// A value in a manifest is a YAML number or boolean. Kubernetes takes only text there, and
    /// refuses the manifest.
    UNQUOTED_VALUE = Warning("unquoted-value", "put it in quotes, as with Helm's `quote`");

    /// Two workloads define a model differently, so a turn that one accepts fails on the other.
    WORKLOADS_DISAGREE = Warning("workloads-disagree", "give the API and every worker the same model, price and context settings");
}
