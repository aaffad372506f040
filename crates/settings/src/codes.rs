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

    /// A URL is valid, but its scheme is not `http` or `https`. In `host:4318`, the host is read
    /// as the scheme.
    NOT_A_WEB_URL = Warning("not-a-web-url", "start it with http:// or https://");

    /// A list has an entry that OpenGeni does not know, and skips.
    UNKNOWN_ENTRY = Warning("unknown-entry", "correct the entry's spelling, or take it out of the list");

    /// An MCP server has the id `opengeni`. The built-in server takes its place, and its URL,
    /// headers and approval rule are ignored.
    REPLACED_MCP_SERVER = Warning("replaced-mcp-server", "give it another id, or move the built-in server with OPENGENI_MCP_URL");
}
