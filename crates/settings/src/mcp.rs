//! MCP servers: those that an operator lists, and the three that OpenGeni serves itself.

use std::str::FromStr;

use opengeni_contracts::{ApprovalPolicy, ConnectionRef};
use opengeni_input::json::checks::{
    absolute_url, no_empty_entry, portable_names, single_line_values, slug,
};
use opengeni_input::json::{Node, or_default};
use opengeni_input::{Map, Secret, Set, UrlText, js, text};
use serde::{Deserialize, Serialize};
use validator::Validate;

use crate::{Settings, codes};

const OWN_ID: &str = "opengeni";
const APPROVAL_KEY: &str = "requireApproval";
const WORKSPACE_PLACEHOLDER: &str = "{workspaceId}";
const FILE_TOOLS: &[&str] = &["files_get_download_url"];
const DOCUMENT_TOOLS: &[&str] = &[
    "search_documents",
    "fetch_document_chunk",
    "list_document_bases",
    "knowledge_search",
    "knowledge_fetch",
    "memory_search",
    "memory_propose",
];

/// An MCP server whose tools agents may use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct McpServer {
    /// The prefix of its tools' names: letters, digits, `-` and `_`.
    #[validate(custom(function = "slug"))]
    pub id: String,
    /// The name that people see.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(length(min = 1))]
    pub name: Option<String>,
    /// Where it listens.
    #[validate(custom(function = "absolute_url"))]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub url: UrlText,
    /// The only tools to offer. Without it, all are offered.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(custom(function = "no_empty_entry"))]
    pub allowed_tools: Option<Vec<String>>,
    /// How long a call may take, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(range(min = 1))]
    pub timeout_ms: Option<u64>,
    /// Whether one list of tools may serve every session.
    #[serde(default, deserialize_with = "or_default")]
    pub cache_tools_list: bool,
    /// Headers for every request.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(custom(function = "portable_names"), custom(function = "single_line_values"))]
    #[cfg_attr(
        feature = "schema",
        schemars(with = "Option<std::collections::BTreeMap<String, String>>")
    )]
    pub headers: Option<Map<String, Secret>>,
    /// The stored connection that supplies its credential.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(nested)]
    pub connection_ref: Option<ConnectionRef>,
    /// Which tools wait for a person's approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub require_approval: Option<ApprovalPolicy>,
}

pub(crate) fn read_servers(list: Node<'_>) -> Vec<McpServer> {
    let mut ids = Set::default();
    let server = |node: Node<'_>| {
        let mut server = node.skipping(APPROVAL_KEY).read::<McpServer>()?;
        server.require_approval = node.get(APPROVAL_KEY).and_then(|policy| policy.parse());
        server.url = js::trim(server.url.expose()).into();
        if server.id == OWN_ID {
            server.flag(
                "/id",
                &codes::REPLACED_MCP_SERVER,
                "is the id of the built-in server, which replaces this one",
            );
        } else if !ids.insert(server.id.clone()) {
            server.flag(
                "/id",
                &codes::DUPLICATE_ID,
                format!("repeats {}", text::quote(&server.id)),
            );
        }
        server.into_sound()
    };
    list.items().filter_map(server).collect()
}

/// A workspace's id. It is one plain path segment, so it cannot steer a URL elsewhere.
///
/// ```
/// use opengeni_settings::WorkspaceId;
///
/// assert!("7d1f0c52".parse::<WorkspaceId>().is_ok());
/// assert!("../admin".parse::<WorkspaceId>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WorkspaceId(String);

/// Text that is not a [`WorkspaceId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a workspace id must be one or more letters, digits, `-` and `_`")]
pub struct InvalidWorkspaceId;

impl FromStr for WorkspaceId {
    type Err = InvalidWorkspaceId;

    fn from_str(id: &str) -> Result<Self, InvalidWorkspaceId> {
        text::is_slug(id).then(|| Self(id.to_owned())).ok_or(InvalidWorkspaceId)
    }
}

impl Settings {
    /// The built-in servers, then the operator's. The operator may replace `files` and `docs`.
    pub fn mcp_servers(&self) -> Vec<McpServer> {
        let url = self.mcp_base_url();
        let documents_url = format!("{}/docs", url.expose().trim_end_matches('/')).into();
        let listed = || self.mcp.servers.iter().filter(|server| server.id != OWN_ID);
        let built_in = [
            built_in(OWN_ID, "OpenGeni", url.clone(), None),
            // Only this list is the same for every session, whatever its permissions.
            McpServer {
                cache_tools_list: true,
                ..built_in("files", "Files", url, Some(FILE_TOOLS))
            },
            built_in("docs", "Document Search", documents_url, Some(DOCUMENT_TOOLS)),
        ];
        let kept = built_in.into_iter().filter(|own| listed().all(|server| server.id != own.id));
        kept.chain(listed().cloned()).collect()
    }

    /// Where OpenGeni's own MCP server listens. It usually has `{workspaceId}` in it.
    pub fn mcp_base_url(&self) -> UrlText {
        let loopback =
            || format!("http://127.0.0.1:{}{}", self.api.port, mcp_path(WORKSPACE_PLACEHOLDER));
        self.mcp.url.clone().unwrap_or_else(|| loopback().into())
    }

    /// Where OpenGeni's own MCP server listens for one workspace.
    pub fn mcp_workspace_url(&self, WorkspaceId(id): &WorkspaceId) -> UrlText {
        let base = self.mcp_base_url();
        match base.parse().filter(|_| !base.expose().contains(WORKSPACE_PLACEHOLDER)) {
            Some(mut url) => {
                url::quirks::set_pathname(&mut url, &mcp_path(id));
                url::quirks::set_search(&mut url, "");
                url::quirks::set_hash(&mut url, "");
                String::from(url).into()
            }
            None => base.expose().replace(WORKSPACE_PLACEHOLDER, id).into(),
        }
    }
}

fn mcp_path(workspace: &str) -> String {
    format!("/v1/workspaces/{workspace}/mcp")
}

fn built_in(id: &str, name: &str, url: UrlText, tools: Option<&[&str]>) -> McpServer {
    McpServer {
        id: id.to_owned(),
        name: Some(name.to_owned()),
        url,
        allowed_tools: tools.map(|tools| tools.iter().copied().map(str::to_owned).collect()),
        timeout_ms: None,
        cache_tools_list: false,
        headers: None,
        connection_ref: None,
        require_approval: None,
    }
}
