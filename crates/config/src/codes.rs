//! The kinds of finding about an environment as a whole, and the list of all kinds.

use opengeni_input::Code;

opengeni_input::codes! {
    /// A variable looks like one of OpenGeni's, but nothing reads it, so the setting that was meant
    /// keeps its default.
    UNKNOWN_VARIABLE = Warning("unknown-variable", "check its name against `opengeni-config template`, or remove it");

    /// A variable that an earlier release read has no effect any more.
    REMOVED_VARIABLE = Warning("removed-variable", "remove it");

    /// A variable belongs to a later release than the one in use, so it is not read.
    LATER_VARIABLE = Warning("later-variable", "set OPENGENI_CONFIG_RELEASE to the release that the deployment runs");

    /// A text value looks like a number in exponent form. Helm writes an unquoted id that way.
    EXPONENT_FORM = Warning("exponent-form", "put the value in quotes in the Helm values, or use --set-string");

    /// A value has quotes around it, as `docker run --env-file` and Kubernetes keep them.
    QUOTED_VALUE = Warning("quoted-value", "remove the quotes");

    /// A value has the assignment of another variable in it, so that variable is not set. A
    /// lost line end, two assignments on one line and a stray quote are the usual causes.
    SWALLOWED_ASSIGNMENT = Warning("swallowed-assignment", "give each variable a line of its own, and close each quote on the line that opens it");

    /// The setting takes any text at load, but this text fails as soon as it is used.
    UNUSABLE_TEXT = Warning("unusable-text", "`opengeni-config explain` with the variable's name shows a value that works");

    /// A value holds `<nil>` or `<no value>`, or is `null` or `undefined`. Templates and scripts
    /// print those for a value that they were not given.
    UNFILLED_VALUE = Warning("unfilled-value", "give the template the value that it lacks, or have it leave the variable out");

    /// An address has too little or too much of a path, so the calls that OpenGeni makes from it
    /// are not found.
    WRONG_API_PATH = Warning("wrong-api-path", "end a base URL at the root of the API, and an Azure endpoint at its host");

    /// In a deployed environment, or one with a public address, a secret is still the text of an example, such as `your-key`.
    PLACEHOLDER_SECRET = Warning("placeholder-secret", "replace it with the real secret");

    /// A secret starts or ends with whitespace, which is then part of it.
    PADDED_SECRET = Warning("padded-secret", "store it without a line end, as with `printf %s`");

    /// A variable is over the 128 KiB that Linux allows for one, so a process that is given it
    /// fails to start with "Argument list too long".
    OVER_LINUX_LIMIT = Warning("over-linux-limit", "remove whitespace from the JSON, and list only the models in use");

    /// The desktop is on, but no secret can sign its stream tokens, so nobody can watch it.
    DESKTOP_WITHOUT_SECRET = Warning("desktop-without-secret", "set it to the output of `openssl rand -hex 32`");

    /// A deployed environment asks callers for no account, token or key, so anyone who can reach the
    /// API can run agents at the operator's expense. An environment counts as deployed unless its
    /// name has the word `local`, `test`, `dev`, `development` or `ci` in it. A public address
    /// counts too, whatever the name.
    OPEN_ACCESS = Warning("open-access", "set OPENGENI_AUTH_REQUIRED=true and OPENGENI_ACCESS_KEY, or use the managed access mode");

    /// In a deployed environment, the default model's provider has no key, so its turns fail.
    NO_MODEL_KEY = Warning("no-model-key", "set it, or make a registry model the default");

    /// In a deployed environment, a secret that signs tokens or grants access is shorter than 16
    /// characters, and so can be guessed.
    SHORT_SECRET = Warning("short-secret", "replace it with the output of `openssl rand -hex 32`");

    /// A deployed environment uses the development database on 127.0.0.1.
    DEFAULT_DATABASE = Warning("default-database", "set it to the deployment's own database");

    /// Stripe billing is on in an environment named `local` or `test`, where the checks for an
    /// encryption key and for email are skipped.
    BILLING_IN_LOCAL = Warning("billing-in-local", "give a real deployment another name, such as production");
}

/// Every code of every library crate.
pub fn all() -> impl Iterator<Item = &'static Code> {
    let crates = [
        opengeni_input::codes::ALL,
        opengeni_contracts::codes::ALL,
        opengeni_settings::codes::ALL,
        opengeni_pricing::codes::ALL,
        opengeni_catalog::codes::ALL,
        opengeni_temporal_conn::codes::ALL,
        ALL,
    ];
    crates.into_iter().flatten().copied()
}
