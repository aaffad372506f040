use opengeni_input::js;
use opengeni_input::json::checks::{Check, distinct, ensure, no_empty_entry};
use serde::{Deserialize, Serialize};
use validator::Validate;

/// Names the stored connection whose credential an MCP server gets. It holds no credential itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[validate(schema(function = "names_the_owner_of_its_resources", skip_on_field_errors = false))]
pub struct ConnectionRef {
    /// One particular connection.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(length(min = 1))]
    pub connection_id: Option<String>,
    /// The provider's name, such as `gitlab`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(custom(function = "provider_name"))]
    pub provider: Option<String>,
    /// The provider's host name.
    #[validate(length(min = 1))]
    pub provider_domain: String,
    /// The kind of credential.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<ConnectionKind>,
    /// The OAuth scopes that the server needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(custom(function = "no_empty_entry"))]
    pub scopes: Option<Vec<String>>,
    /// The OAuth resource indicator.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(length(min = 1))]
    pub resource: Option<String>,
    /// The only resources that the credential may reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(length(min = 1, max = 256), custom(function = "resource_ids"))]
    pub selected_resources: Option<Vec<SelectedResource>>,
    /// Whose connection to use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject_scope: Option<SubjectScope>,
}

/// One resource that a connection may reach.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

fn provider_name(name: &str) -> Check {
    ensure((1..=128).contains(&js::length(name)), "must have 1 to 128 characters")
}

fn resource_ids(resources: &[SelectedResource]) -> Check {
    let fit = resources.iter().all(|resource| (1..=512).contains(&js::length(&resource.id)));
    ensure(fit, "must have ids of 1 to 512 characters").and(distinct(resources))
}

fn names_the_owner_of_its_resources(reference: &ConnectionRef) -> Check {
    let names_owner = reference.connection_id.is_some() && reference.provider.is_some();
    ensure(
        names_owner || reference.selected_resources.is_none(),
        "has `selectedResources`, so it needs both `connectionId` and `provider`",
    )
}
