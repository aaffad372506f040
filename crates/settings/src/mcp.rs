//! MCP servers: those that an operator lists, and the three that OpenGeni serves itself.

use std::str::FromStr;

use opengeni_contracts::{ApprovalPolicy, ConnectionRef};
use opengeni_input::json::{Keys, Node, Read};
use opengeni_input::{Map, Secret, Set, UrlText, js, text};
use serde::Serialize;

use crate::{Settings, codes};

const OWN_ID: &str = "opengeni";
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct McpServer {
    /// The prefix of its tools' names: letters, digits, `-` and `_`.
    pub id: String,
    /// The name that people see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Where it listens.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub url: UrlText,
    /// The only tools to offer. Without it, all are offered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_tools: Option<Vec<String>>,
    /// How long a call may take, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u64>,
    /// Whether one list of tools may serve every session.
    #[cfg_attr(feature = "schema", schemars(default))]
    pub cache_tools_list: bool,
    /// Headers for every request.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "schema",
        schemars(with = "Option<std::collections::BTreeMap<String, String>>")
    )]
    pub headers: Option<Map<String, Secret>>,
    /// The stored connection that supplies its credential.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection_ref: Option<ConnectionRef>,
    /// Which tools wait for a person's approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub require_approval: Option<ApprovalPolicy>,
}

const KEYS: Keys = Keys::new(&[
    "id",
    "name",
    "url",
    "allowedTools",
    "timeoutMs",
    "cacheToolsList",
    "headers",
    "connectionRef",
    "requireApproval",
]);

pub(crate) fn read_servers(list: Node<'_>) -> Vec<McpServer> {
    let mut ids = Set::default();
    let mut claim = |node: Node<'_>| {
        let id = node.slug()?;
        if id == OWN_ID {
            node.flag(
                &codes::REPLACED_MCP_SERVER,
                "is the id of the built-in server, which replaces this one",
            );
        } else if !ids.insert(id.to_owned()) {
            return Err(node.refuse(&codes::DUPLICATE_ID, format!("repeats {}", text::quote(id))));
        }
        Ok(id.to_owned())
    };
    list.items()
        .into_iter()
        .flatten()
        .filter_map(|node| read_server(node, &mut claim).ok())
        .collect()
}

fn read_server(node: Node<'_>, read_id: impl FnOnce(Node<'_>) -> Read<String>) -> Read<McpServer> {
    let object = node.object(KEYS)?;
    let id = object.required("id", read_id);
    let name = object.optional("name", Node::filled_text);
    let url = object.required("url", |node| {
        let url = UrlText::from(js::trim(node.unmasked_text()?));
        node.ensure(url.parse().is_some(), "must be a URL with a scheme, such as https://")
            .map(|()| url)
    });
    let allowed_tools = object.optional("allowedTools", Node::names);
    let timeout_ms = object.optional("timeoutMs", Node::positive);
    let cache_tools_list = object.optional("cacheToolsList", Node::boolean);
    let headers = object.optional("headers", Node::headers);
    let connection_ref = object.optional("connectionRef", ConnectionRef::read);
    let require_approval = object.optional("requireApproval", ApprovalPolicy::read);
    Ok(McpServer {
        id: id?,
        name: name?.map(str::to_owned),
        url: url?,
        allowed_tools: allowed_tools?,
        timeout_ms: timeout_ms?,
        cache_tools_list: cache_tools_list?.unwrap_or_default(),
        headers: headers?
            .map(|all| all.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()),
        connection_ref: connection_ref?,
        require_approval: require_approval?,
    })
}

opengeni_input::deserialize_with_reader! {
    McpServer => |node| read_server(node, |id| id.slug().map(str::to_owned)),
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
