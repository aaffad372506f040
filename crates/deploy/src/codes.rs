//! The kinds of finding about env files, manifests and where values come from.

opengeni_config::input::codes! {
    /// A line of an env file is not `NAME=value`, a comment or blank, or is one that kubectl refuses.
    ENV_SYNTAX = Error("env-syntax", "write NAME=value, and put a value that spans lines in quotes");

    /// An env file gives one name two different values. The last one wins.
    ENV_DUPLICATE = Warning("env-duplicate", "remove the earlier line, unless that has the value that is meant");

    /// A `$` reference in an env file names nothing that an earlier line sets, so it stands for
    /// nothing. A password with a `$` in it is the usual cause.
    ENV_UNSET_REFERENCE = Warning("env-unset-reference", "set the name on an earlier line, or write \\$ for a dollar sign");

    /// A reader of the env file will not take a line as it seems to be meant. Under the shell
    /// syntax, bash or Bun reads another value, so it depends on how the service is started. Under
    /// the literal syntax, kubectl keeps what a shell would have removed or expanded.
    ENV_AMBIGUOUS = Warning("env-ambiguous", "write NAME=value with no space, and under the shell syntax put a value that is not a plain word in single quotes");

    /// A Secret gives a setting one value, and a later source gives it another, which wins.
    /// The Helm chart of 0.6.9 lists its ConfigMap after the operator's Secret, so the chart's
    /// defaults beat the Secret. The chart of 0.18.0 lists the Secret last.
    SHADOWED_SECRET = Warning("shadowed-secret", "set it in the chart's values instead, or remove it from the Secret");

    /// Two sources give a setting different values, and the later one wins. That is often the point
    /// of having two.
    SHADOWED = Note("shadowed", "remove the earlier value if it is no longer meant");

    /// A value is not in the manifest: it comes from a Secret or ConfigMap that is managed elsewhere,
    /// or from the running pod. Rules that need it are not checked.
    UNKNOWN_VALUE = Note("unknown-value", "pass the missing values with --env-file to check them too");

    /// An env file beside manifests is the content of a Secret that they lack. No workload reads such
    /// a Secret, or the object that makes it does not list this key, so no pod would get the value.
    UNUSED_ENV_FILE = Warning("unused-env-file", "put the value in the manifests, or in a Secret that the workloads read");

    /// A container takes a variable from a key that its Secret or ConfigMap does not have, or that
    /// is not base64 in a Secret's `data`. The pod will not start.
    BROKEN_REFERENCE = Error("broken-reference", "correct the key, or mark the reference `optional: true`");

    /// A container's value has `$(NAME)`, and nothing before it sets that name. Kubernetes leaves the
    /// text as it is, as it does with every `$(NAME)` in a ConfigMap or a Secret.
    UNRESOLVED_REFERENCE = Warning("unresolved-reference", "set the name earlier in `env`, or write $$( for the text itself");

    /// A container's variables are not written as Kubernetes wants them: a value is a YAML number or
    /// boolean, `env` is not a list, a source is misspelt, or an entry has a stray key.
    INVALID_MANIFEST = Error("invalid-manifest", "write each entry as `- name: …` with a `value` in quotes, as Helm's `quote` gives");

    /// A container declares its ports, and its server listens on none of them, or only on a loopback
    /// address. The probes and the Service then cannot reach it.
    UNREACHABLE_PORT = Warning("unreachable-port", "listen on 0.0.0.0, at the container's `containerPort`");

    /// The manifests have two different workloads, ConfigMaps or Secrets of one kind, name and
    /// namespace. The later one replaces the earlier, as with `kubectl apply`, so that is not checked.
    DUPLICATE_OBJECT = Warning("duplicate-object", "if they belong to two deployments, check each on its own; otherwise remove one");

    /// The models depend on a Secret or ConfigMap that is not in the manifests. A change that breaks
    /// none of the models that `diff` sees may break others, and a price or a policy may be another
    /// under the real values.
    UNSEEN_MODELS = Error("unseen-models", "pass the missing values with --env-file");

    /// A command found nothing to check: no OpenGeni variable in an env file, no OpenGeni workload
    /// in the manifests, no policy, no row of usage, or no model to audit. An empty export is the
    /// usual cause. `--allow` accepts this error.
    NOTHING_CHECKED = Error("nothing-checked", "check that the input is the right one, and that the command that made it succeeded");

    /// The version in an image's tag, or else in the chart's `app.kubernetes.io/version` label, is
    /// not that of a release that this program follows. The nearest release is used, but the real
    /// one may have other settings, prices and digests.
    UNKNOWN_CHART = Warning("unknown-chart", "deploy a version that is followed, or name the release with OPENGENI_CONFIG_RELEASE or --release");

    /// `check --against` found a model of the running API that the configuration lacks, defines
    /// otherwise or cannot compare. A worker with this configuration would fail that model's turns.
    API_DISAGREES = Error("api-disagrees", "give it the API's model, price and context settings; `opengeni-config models ID` shows its own");

    /// A worker cannot do an API's work: it defines a model differently, runs a version with other
    /// digests, polls another queue, or has another encryption key.
    WORKLOADS_DISAGREE = Warning("workloads-disagree", "give the API and every worker the same model, price and context settings");
}
