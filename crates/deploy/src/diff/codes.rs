//! The reasons for which a comparison cannot tell whether a change is safe.

opengeni_config::input::codes! {
    /// The old side of a `diff` has errors. OpenGeni may run on it all the same, since it ignores
    /// some mistakes, so which turns it has accepted is not known.
    FAULTY_OLD_SIDE = Error("faulty-old-side", "run `opengeni-config check` on the old side, and compare a copy without its errors that OpenGeni reads the same way");

    /// A setting that accepted turns or stored data depend on comes from a Secret or ConfigMap that
    /// is not in the manifests, and is not produced and read in the same way on both sides of a
    /// `diff`. One env file cannot answer for both sides then.
    UNSEEN_CHANGE = Error("unseen-change", "pass each side's values with --old-env-file and --new-env-file");

    /// The new side of a `diff` needs a value that the old side did without, and only a Secret or
    /// ConfigMap that is not in the manifests can supply it. If that lacks it, the side does not load.
    UNSEEN_REQUIREMENT = Error("unseen-requirement", "list the Secret's keys in its ExternalSecret, or pass its values with --env-file");

    /// A line of an env file has no one reading, and is not the same on both sides of a `diff`. It
    /// has a setting that accepted turns or stored data depend on, or it can change how one is read.
    /// The service may get another value than the one that was compared.
    UNCLEAR_LINE = Error("unclear-line", "`opengeni-config check` on that side says how to write the line");

    /// The image or version of an API or a worker changes, and the new one is not known to give the
    /// models the same digests. Most versions of OpenGeni have other digests than either release.
    /// It is also raised if nothing names the release, and a setting of a later one changes.
    UNKNOWN_UPGRADE = Error("unknown-upgrade", "let the accepted turns end first, and pass `--accept unknown-upgrade`");

    /// Nothing in the new manifests would run the turns that an API accepts: its installation has no
    /// worker left, or no worker polls its queue.
    NO_WORKER = Error("no-worker", "give the API a worker on its queue, or compare one workload with --workload");
}
