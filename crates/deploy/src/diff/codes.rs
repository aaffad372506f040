//! The reasons for which a comparison cannot tell whether a change is safe.

opengeni_config::input::codes! {
    /// The old side of a `diff` has errors. OpenGeni may run on it all the same, since it ignores
    /// some mistakes, so which turns it has accepted is not known.
    FAULTY_OLD_SIDE = Error("faulty-old-side", "run `opengeni-config check` on the old side, and compare a copy without its errors that OpenGeni reads the same way");

    /// A setting that accepted turns or stored data depend on comes from a Secret or ConfigMap that
    /// is not in the manifests, and not in the same way on both sides of a `diff`.
    UNSEEN_CHANGE = Error("unseen-change", "pass the missing values with --old-env-file and --new-env-file");

    /// The models depend on a Secret or ConfigMap that is not in the manifests. A change that `diff`
    /// finds harmless to the models that it sees may reach others, and a price or a policy may be
    /// another under the real values.
    UNSEEN_MODELS = Error("unseen-models", "pass the missing values with --env-file");

    /// A line of an env file has no one reading, and is not the same on both sides of a `diff`. It
    /// has a setting that accepted turns or stored data depend on, or it can change how one is read.
    /// The service may get another value than the one that was compared.
    UNCLEAR_LINE = Error("unclear-line", "`opengeni-config check` on that side says how to write the line");

    /// The chart's version changes, and does not say which release of OpenGeni each side runs.
    /// Releases in between the known ones write other digests and policies.
    UNKNOWN_UPGRADE = Error("unknown-upgrade", "let the accepted turns end first or, if you know each side's release, name them with --old-release and --new-release");

    /// The old manifests run a worker and the new ones run none, so nothing in them would run the
    /// turns that are accepted.
    NO_WORKER = Error("no-worker", "render the whole chart, or compare one workload with --workload");
}
