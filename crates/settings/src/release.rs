//! How this crate differs between releases, beyond what each setting declares.

use opengeni_contracts::Release;

#[expect(clippy::struct_excessive_bools, reason = "the differences are independent")]
pub(crate) struct Differences {
    /// Whether leases must fit Modal's timeouts even where another backend is in use.
    pub(crate) holds_every_backend_to_modal_limits: bool,
    /// Whether a Modal sandbox is replaced before its life ends.
    pub(crate) rotates_sandboxes: bool,
    /// Whether a deployed desktop on Modal needs an image that cannot change.
    pub(crate) pins_the_desktop_image: bool,
    /// Whether a sandbox on an enrolled machine is given a `HOME`.
    pub(crate) sets_home_on_machines: bool,
    /// Whether programs in a sandbox call tools through Codemode, and not through the toolspace.
    pub(crate) has_codemode: bool,
    /// Whether another secret stands in for a delegation secret that is not set.
    pub(crate) derives_the_delegation_secret: bool,
    /// Whether workers reach OpenGeni's own MCP server by an address of their own.
    pub(crate) has_internal_mcp_url: bool,
    /// The built-in MCP servers whose id is also a path under the main one.
    pub(crate) mcp_subpaths: &'static [&'static str],
    /// The tools of the built-in server for documents.
    pub(crate) document_tools: &'static [&'static str],
}

pub(crate) const fn differences(release: Release) -> &'static Differences {
    match release {
        Release::V0_6_9 => &Differences {
            holds_every_backend_to_modal_limits: true,
            rotates_sandboxes: false,
            pins_the_desktop_image: false,
            sets_home_on_machines: true,
            has_codemode: false,
            derives_the_delegation_secret: false,
            has_internal_mcp_url: false,
            mcp_subpaths: &["docs"],
            document_tools: &[
                "search_documents",
                "fetch_document_chunk",
                "list_document_bases",
                "knowledge_search",
                "knowledge_fetch",
                "memory_search",
                "memory_propose",
            ],
        },
        Release::V0_18_0 => &Differences {
            holds_every_backend_to_modal_limits: false,
            rotates_sandboxes: true,
            pins_the_desktop_image: true,
            sets_home_on_machines: false,
            has_codemode: true,
            derives_the_delegation_secret: true,
            has_internal_mcp_url: true,
            mcp_subpaths: &["docs", "files"],
            document_tools: &[
                "search_documents",
                "fetch_document_chunk",
                "list_document_bases",
                "list_indexed_documents",
                "knowledge_search",
                "knowledge_get",
                "knowledge_browse",
                "knowledge_fetch",
                "memory_search",
                "memory_propose",
            ],
        },
    }
}
