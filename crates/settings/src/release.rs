//! How this crate differs between releases, beyond what each setting declares.

use std::sync::OnceLock;

use opengeni_contracts::Release;
use opengeni_input::Keyword;

use crate::mcp_urls::{DOCUMENTS_ID, FILES_ID};
use crate::{Leases, Mcp};

/// The releases that read a setting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    since: Option<Release>,
    removed: Option<Release>,
}

impl Span {
    pub(crate) const ALL: Self = Self { since: None, removed: None };

    pub(crate) const fn since(self, release: Release) -> Self {
        Self { since: Some(release), ..self }
    }

    pub(crate) const fn removed(self, release: Release) -> Self {
        Self { removed: Some(release), ..self }
    }

    pub(crate) fn contains(self, release: Release) -> bool {
        self.since.is_none_or(|since| release.includes(since))
            && self.removed.is_none_or(|removed| !release.includes(removed))
    }
}

/// A value for each release, made when it is first needed.
pub(crate) struct PerRelease<T>([OnceLock<T>; Release::ALL.len()]);

impl<T> PerRelease<T> {
    pub(crate) const fn new() -> Self {
        Self([const { OnceLock::new() }; Release::ALL.len()])
    }

    pub(crate) fn get_or_init(&self, release: Release, make: impl FnOnce() -> T) -> &T {
        self.0[release as usize].get_or_init(make)
    }
}

/// The differences that no one setting declares.
pub(crate) trait Differences {
    /// Whether leases must fit Modal's timeouts even where another backend is in use.
    fn holds_every_backend_to_modal_limits(self) -> bool;
    /// Whether a Modal sandbox is replaced before its life ends.
    fn rotates_sandboxes(self) -> bool;
    /// Whether a deployed desktop on Modal needs an image that cannot change.
    fn pins_the_desktop_image(self) -> bool;
    /// Whether a sandbox on an enrolled machine is given a `HOME`.
    fn sets_home_on_machines(self) -> bool;
    /// Whether programs in a sandbox call tools through Codemode, and not through the toolspace.
    fn has_codemode(self) -> bool;
    /// Whether another secret stands in for a delegation secret that is not set.
    fn derives_the_delegation_secret(self) -> bool;
    /// Whether workers reach OpenGeni's own MCP server by an address of their own.
    fn has_internal_mcp_url(self) -> bool;
    /// The built-in MCP servers whose id is also a path under the main one.
    fn mcp_subpaths(self) -> &'static [&'static str];
    /// The tools of the built-in server for documents.
    fn document_tools(self) -> &'static [&'static str];
}

impl Differences for Release {
    fn holds_every_backend_to_modal_limits(self) -> bool {
        !self.includes(Self::V0_18_0)
    }

    fn rotates_sandboxes(self) -> bool {
        Leases::OPENGENI_SANDBOX_ROTATION_LEAD_MS.is_in(self)
    }

    fn pins_the_desktop_image(self) -> bool {
        self.includes(Self::V0_18_0)
    }

    fn sets_home_on_machines(self) -> bool {
        !self.includes(Self::V0_18_0)
    }

    fn has_codemode(self) -> bool {
        self.includes(Self::V0_18_0)
    }

    fn derives_the_delegation_secret(self) -> bool {
        self.includes(Self::V0_18_0)
    }

    fn has_internal_mcp_url(self) -> bool {
        Mcp::OPENGENI_MCP_INTERNAL_URL.is_in(self)
    }

    fn mcp_subpaths(self) -> &'static [&'static str] {
        match self {
            Self::V0_6_9 => &[DOCUMENTS_ID],
            Self::V0_18_0 => &[DOCUMENTS_ID, FILES_ID],
        }
    }

    fn document_tools(self) -> &'static [&'static str] {
        match self {
            Self::V0_6_9 => &[
                "search_documents",
                "fetch_document_chunk",
                "list_document_bases",
                "knowledge_search",
                "knowledge_fetch",
                "memory_search",
                "memory_propose",
            ],
            Self::V0_18_0 => &[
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
        }
    }
}
