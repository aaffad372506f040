//! MCP servers: those that an operator lists, and the three that OpenGeni serves itself.

use opengeni_contracts::{ApprovalPolicy, ConnectionRef};
use opengeni_input::json::{Keys, Node, Read};
use opengeni_input::{Diagnostic, Map, Secret, Set, UrlText, js};
use serde::Serialize;

use crate::mcp_urls::{DOCUMENTS_ID, FILES_ID, OWN_ID};
use crate::names::OPENGENI_MCP_SERVERS;
use crate::release::differences;
use crate::{Settings, codes, shapes};

const FILE_TOOLS: &[&str] = &["files_get_download_url"];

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
            return Err(node.refuse_with(&codes::DUPLICATE_ID, |code| {
                Diagnostic::new(code, [], "repeats ").quoting(OPENGENI_MCP_SERVERS, id)
            }));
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
    let url = object.required("url", read_url);
    let allowed_tools = object.optional("allowedTools", Node::names);
    let timeout_ms = object.optional("timeoutMs", Node::positive);
    let cache_tools_list = object.optional("cacheToolsList", Node::boolean);
    let headers = object.optional("headers", read_headers);
    let connection_ref = object.optional("connectionRef", ConnectionRef::read);
    let require_approval = object.optional("requireApproval", ApprovalPolicy::read);
    Ok(McpServer {
        id: id?,
        name: name?.map(str::to_owned),
        url: url?,
        allowed_tools: allowed_tools?,
        timeout_ms: timeout_ms?,
        cache_tools_list: cache_tools_list?.unwrap_or_default(),
        headers: headers?,
        connection_ref: connection_ref?,
        require_approval: require_approval?,
    })
}

fn read_url(node: Node<'_>) -> Read<UrlText> {
    let url = UrlText::from(js::trim(node.unmasked_text()?));
    let parsed = url.parse();
    node.ensure(parsed.is_some(), "must be a URL with a scheme, such as https://")?;
    if !parsed.is_some_and(|url| shapes::is_web(&url)) {
        node.flag(&codes::NOT_A_WEB_URL, "is not a web URL");
    }
    Ok(url)
}

fn read_headers(node: Node<'_>) -> Read<Map<String, Secret>> {
    let headers = node.headers()?;
    if !headers.keys().all(|name| shapes::is_header_name(name)) {
        node.flag(&codes::UNUSABLE_TEXT, "has a name that no header can have, so every call fails");
    }
    Ok(headers.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

opengeni_input::deserialize_with_reader! {
    McpServer => |node| read_server(node, |id| id.slug().map(str::to_owned)),
}

impl Settings {
    /// The built-in servers, then the operator's. The operator may replace `files` and `docs`.
    ///
    /// [`mcp_server_url`](Self::mcp_server_url) gives the URL to call for one workspace.
    pub fn mcp_servers(&self) -> Vec<McpServer> {
        let base = self.mcp_base_url();
        let url = |id| {
            if differences(self.release).mcp_subpaths.contains(&id) {
                format!("{}/{id}", base.expose().trim_end_matches('/')).into()
            } else {
                base.clone()
            }
        };
        let document_tools = Some(differences(self.release).document_tools);
        let built_in = [
            built_in(OWN_ID, "OpenGeni", url(OWN_ID), None),
            // Only this list is the same for every session, whatever its permissions.
            McpServer {
                cache_tools_list: true,
                ..built_in(FILES_ID, "Files", url(FILES_ID), Some(FILE_TOOLS))
            },
            built_in(DOCUMENTS_ID, "Document Search", url(DOCUMENTS_ID), document_tools),
        ];
        let listed = || self.mcp.servers.iter().filter(|server| server.id != OWN_ID);
        let kept = built_in.into_iter().filter(|own| listed().all(|server| server.id != own.id));
        kept.chain(listed().cloned()).collect()
    }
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
