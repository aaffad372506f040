use opengeni_input::json::{Keys, Node, Read};
use serde::Serialize;

/// Names the stored connection whose credential an MCP server gets. It holds no credential itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ConnectionRef {
    /// One particular connection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection_id: Option<String>,
    /// The provider's name, such as `gitlab`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// The provider's host name.
    pub provider_domain: String,
    /// The kind of credential.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<ConnectionKind>,
    /// The OAuth scopes that the server needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scopes: Option<Vec<String>>,
    /// The OAuth resource indicator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// The only resources that the credential may reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_resources: Option<Vec<SelectedResource>>,
    /// Whose connection to use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject_scope: Option<SubjectScope>,
}

/// One resource that a connection may reach.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SelectedResource {
    /// The provider's id for it.
    pub id: String,
    /// What it is.
    pub kind: ResourceKind,
}

opengeni_input::keywords! {
    /// How a connection authenticates.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    pub enum ConnectionKind {
        /// With an OAuth 2 token.
        OAuth2 = "oauth2",
        /// With a fixed key.
        ApiKey = "api_key",
        /// As an installed app.
        AppInstall = "app_install",
        /// Through the host application.
        Delegated = "delegated",
    }

    /// The kinds of resource that can be selected.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    pub enum ResourceKind {
        /// A git repository.
        Repository = "repository",
    }

    /// Whose connection is meant.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    pub enum SubjectScope {
        /// The one that the workspace shares.
        Workspace = "workspace",
        /// The acting person's own.
        Subject = "subject",
    }
}

const KEYS: Keys = Keys::new(&[
    "connectionId",
    "provider",
    "providerDomain",
    "kind",
    "scopes",
    "resource",
    "selectedResources",
    "subjectScope",
])
.closed();

impl ConnectionRef {
    /// Reads it from JSON, and reports what is wrong through `node`.
    pub fn read(node: Node<'_>) -> Read<Self> {
        let object = node.object(KEYS)?;
        let filled = |node: Node<'_>| node.filled_text().map(str::to_owned);
        let connection_id = object.optional("connectionId", filled);
        let provider = object.optional("provider", |node| node.text_of(1..=128).map(str::to_owned));
        let provider_domain = object.required("providerDomain", filled);
        let kind = object.optional("kind", Node::word);
        let scopes = object.optional("scopes", Node::names);
        let resource = object.optional("resource", filled);
        let selected_resources = object.optional("selectedResources", selected_resources);
        let subject_scope = object.optional("subjectScope", Node::word);

        let lacks_owner = matches!(connection_id, Ok(None)) || matches!(provider, Ok(None));
        node.ensure(
            !lacks_owner || matches!(selected_resources, Ok(None) | Err(_)),
            "has `selectedResources`, so it needs both `connectionId` and `provider`",
        )?;
        Ok(Self {
            connection_id: connection_id?,
            provider: provider?,
            provider_domain: provider_domain?,
            kind: kind?,
            scopes: scopes?,
            resource: resource?,
            selected_resources: selected_resources?,
            subject_scope: subject_scope?,
        })
    }
}

fn selected_resources(list: Node<'_>) -> Read<Vec<SelectedResource>> {
    let resources = list.list(selected_resource)?;
    list.ensure((1..=256).contains(&resources.len()), "must have 1 to 256 entries")?;
    list.ensure_distinct(&resources)?;
    Ok(resources)
}

fn selected_resource(node: Node<'_>) -> Read<SelectedResource> {
    let object = node.object(Keys::new(&["id", "kind"]).closed())?;
    let id = object.required("id", |node| node.text_of(1..=512));
    let kind = object.required("kind", Node::word);
    Ok(SelectedResource { id: id?.to_owned(), kind: kind? })
}

opengeni_input::deserialize_with_reader! {
    ConnectionRef => ConnectionRef::read,
    SelectedResource => selected_resource,
}
