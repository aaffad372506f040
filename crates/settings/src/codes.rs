//! The kinds of finding about settings.

pub use opengeni_input::codes::INVALID_VALUE;

opengeni_input::codes! {
    /// One setting needs another, which is unset or blank.
    MISSING_VARIABLE = Error("missing-variable", "set it, or turn off what needs it");

    /// Two settings are each valid, but cannot hold together.
    CONFLICT = Error("conflict", "change the first variable as the message says");

    /// Two servers, providers, models or aliases have one name, so a lookup would be ambiguous.
    DUPLICATE_ID = Error("duplicate-id", "rename or remove one of the two");

    /// The compaction ratio is outside 0.3 to 0.9, so the nearer end is used.
    CLAMPED_RATIO = Warning("clamped-ratio", "write a fraction, such as 0.75 for 75%");

    /// A URL does not start with `http://` or `https://`. In `host:4318`, the host is read as the
    /// scheme.
    NOT_A_WEB_URL = Warning("not-a-web-url", "start it with http:// or https://");

    /// A list has an entry that OpenGeni does not know, and skips.
    UNKNOWN_ENTRY = Warning("unknown-entry", "correct the entry's spelling, or take it out of the list");

    /// An MCP server has the id `opengeni`. The built-in server takes its place, and its URL,
    /// headers and approval rule are ignored.
    REPLACED_MCP_SERVER = Warning("replaced-mcp-server", "give it another id, or move the built-in server with OPENGENI_MCP_URL");

    /// A variable looks like one of OpenGeni's, but nothing reads it, so the setting that was meant
    /// keeps its default.
    UNKNOWN_VARIABLE = Warning("unknown-variable", "check its name against `opengeni-config template`, or remove it");

    /// A variable that an earlier release read has no effect any more.
    REMOVED_VARIABLE = Warning("removed-variable", "remove it");

    /// A variable belongs to a later release than the one in use, so it is not read. One
    /// finding stands for all such variables.
    LATER_VARIABLE = Warning("later-variable", "set OPENGENI_CONFIG_RELEASE to the release that the deployment runs");

    /// A text value looks like a number in exponent form. Helm writes an unquoted id that way.
    EXPONENT_FORM = Warning("exponent-form", "put the value in quotes in the Helm values, or use --set-string");

    /// A value has quotes around it, as `docker run --env-file` and Kubernetes keep them.
    QUOTED_VALUE = Warning("quoted-value", "remove the quotes");

    /// A value has the assignment of another variable in it, so that variable is not set. A
    /// lost line end, two assignments on one line and a stray quote are the usual causes.
    SWALLOWED_ASSIGNMENT = Warning("swallowed-assignment", "give each variable a line of its own, and close each quote on the line that opens it");

    /// The value loads, but is not of the shape that the code which uses it needs.
    UNUSABLE_TEXT = Warning("unusable-text", "`opengeni-config explain` with the variable's name says what it takes");

    /// A setting loads alone, but its feature works only with another, which is unset or blank.
    NEEDED_VARIABLE = Warning("needed-variable", "set it, or remove the setting that needs it");

    /// A base URL ends in a path that the client adds a second time, such as `/chat/completions`
    /// or `/v1/traces`.
    ENDPOINT_IN_BASE_URL = Warning("endpoint-in-base-url", "end the URL before that part, usually at /v1");

    /// A value holds `<nil>` or `<no value>`, or is `null` or `undefined`. Templates and scripts
    /// print those for a value that they were not given. Or it has a `${NAME}` that nothing
    /// has expanded.
    UNFILLED_VALUE = Warning("unfilled-value", "give the template the value that it lacks, or have it leave the variable out");

    /// An address has too little or too much of a path, so the calls that OpenGeni makes from it
    /// are not found.
    WRONG_API_PATH = Warning("wrong-api-path", "end a base URL at the root of the API, and an Azure endpoint at its host");

    /// In a deployed environment, or one with a public address, a secret is still the text of an
    /// example, such as `your-key`.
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

    /// In a deployed environment, a secret that signs tokens or grants access is shorter than 16
    /// characters, and so can be guessed.
    SHORT_SECRET = Warning("short-secret", "replace it with the output of `openssl rand -hex 32`");

    /// A deployed environment uses the development database on 127.0.0.1.
    DEFAULT_DATABASE = Warning("default-database", "set it to the deployment's own database");

    /// Stripe billing is on in an environment named `local` or `test`, where the checks for an
    /// encryption key and for email are skipped.
    BILLING_IN_LOCAL = Warning("billing-in-local", "give a real deployment another name, such as production");

    /// The Temporal address has a scheme, a path or a login, so no client will connect to it.
    TEMPORAL_ADDRESS = Warning("temporal-address", "write host:port alone; OPENGENI_TEMPORAL_TLS_ENABLED turns on TLS");

    /// The address is Temporal Cloud's, which takes no connection without a credential.
    TEMPORAL_CREDENTIALS = Warning("temporal-credentials", "set an API key, or a client certificate and its key");

    /// The Temporal API key starts with `Bearer`, which the client adds itself, or has a character
    /// that cannot go in a header.
    TEMPORAL_API_KEY = Warning("temporal-api-key", "give the key alone, on one line");

    /// A TLS variable is valid base64, but not of the kind of PEM file that belongs there. It may be
    /// a path, or the certificate and key may be swapped.
    TEMPORAL_PEM = Warning("temporal-pem", "encode the file's contents, as with `base64 -w0 FILE`");
}
