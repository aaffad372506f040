//! Variables that hold JSON.

use opengeni_contracts::{Entitlement, Entitlements, UsageLimits};
use opengeni_input::json::{self, Keys, Node, Object, Read};
use opengeni_input::{Keyword, Map, Reading, Secret, UrlText};
use serde::Serialize;

use crate::formats::{Format, plain_formats};
use crate::{Kind, McpServer, Value, mcp};

/// JSON whose meaning belongs to a crate above this one. It may hold keys, so it is hidden whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JsonText(Secret);

impl JsonText {
    /// Parses it and lets `walk` read it. The findings are about no variable yet.
    pub fn read<T>(&self, walk: impl FnOnce(Node<'_>) -> T) -> Reading<T> {
        json::read_variable(self.0.expose(), walk)
    }
}

impl Format for JsonText {
    type Value = Self;
    const KIND: Kind = Kind::Json;

    fn read(text: &str) -> Reading<Self> {
        Reading::of(Self(text.into()))
    }

    fn show(value: &Self) -> Option<Value<'_>> {
        Some(Value::Secret(&value.0))
    }
}

plain_formats! {
    Entitlements => Entitlements, Kind::Json, |text| json::read_variable(text, entitlements);
    UsageLimits => UsageLimits, Kind::Json, |text| json::read_variable(text, usage_limits);
    Map<UrlText, OAuthClient> => Map<UrlText, OAuthClient>, Kind::Json, |text| json::read_variable(text, oauth_clients);
    Map<SocialNetwork, SocialOAuthClient> => Self, Kind::Json, |text| json::read_variable(text, social_clients);
    Vec<McpServer> => Vec<McpServer>, Kind::Json, |text| json::read(text, mcp::read_servers);
}

fn entitlements(table: Node<'_>) -> Entitlements {
    let entitlement = |(feature, value): (&str, Node<'_>)| {
        table.ensure(!feature.is_empty(), "has an empty key").ok()?;
        Some((feature.to_owned(), Entitlement::read(value).ok()?))
    };
    table.entries().into_iter().flatten().filter_map(entitlement).collect()
}

fn usage_limits(limits: Node<'_>) -> UsageLimits {
    UsageLimits::read(limits).unwrap_or_default()
}

fn oauth_clients(table: Node<'_>) -> Map<UrlText, OAuthClient> {
    let client = |(issuer, node): (&str, Node<'_>)| Some((issuer.into(), oauth_client(node).ok()?));
    table.named_entries().into_iter().flatten().filter_map(client).collect()
}

/// A client that was registered by hand with an OAuth server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OAuthClient {
    /// The client's id.
    pub client_id: String,
    /// Its secret, unless it is a public client.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub client_secret: Option<Secret>,
    /// How it proves itself to the token endpoint.
    #[cfg_attr(feature = "schema", schemars(default))]
    pub token_endpoint_auth_method: AuthMethod,
}

fn oauth_client(node: Node<'_>) -> Read<OAuthClient> {
    let object =
        node.object(Keys::new(&["clientId", "clientSecret", "tokenEndpointAuthMethod"]))?;
    let login = client_login(&object);
    let method = object.optional("tokenEndpointAuthMethod", Node::word);
    let SocialOAuthClient { client_id, client_secret } = login?;
    Ok(OAuthClient {
        client_id,
        client_secret,
        token_endpoint_auth_method: method?.unwrap_or_default(),
    })
}

/// The deployment's OAuth client on a social network.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SocialOAuthClient {
    /// The client's id.
    pub client_id: String,
    /// Its secret, unless it is a public client.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub client_secret: Option<Secret>,
}

fn social_clients(table: Node<'_>) -> Map<SocialNetwork, SocialOAuthClient> {
    let Ok(object) = table.object(Keys::new(SocialNetwork::WORDS).closed()) else {
        return Map::default();
    };
    let client = |&network: &SocialNetwork| {
        Some((network, object.optional(network.as_str(), social_client).ok()??))
    };
    SocialNetwork::ALL.iter().filter_map(client).collect()
}

fn social_client(node: Node<'_>) -> Read<SocialOAuthClient> {
    client_login(&node.object(Keys::new(&["clientId", "clientSecret"]))?)
}

fn client_login(object: &Object<'_>) -> Read<SocialOAuthClient> {
    let id = object.required("clientId", Node::filled_text);
    let secret = object
        .optional("clientSecret", |node| node.filled_text().and_then(|_| node.unmasked_text()));
    Ok(SocialOAuthClient { client_id: id?.to_owned(), client_secret: secret?.map(Secret::from) })
}

opengeni_input::deserialize_with_reader! {
    OAuthClient => oauth_client,
    SocialOAuthClient => social_client,
}

opengeni_input::keywords! {
    /// A social network that workspaces can connect.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    pub enum SocialNetwork {
        /// X.
        X = "x",
        /// Reddit.
        Reddit = "reddit",
    }

    /// How an OAuth client proves itself.
    #[derive(Default)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    pub enum AuthMethod {
        /// It does not.
        #[default]
        None = "none",
        /// With its secret in the request's body.
        ClientSecretPost = "client_secret_post",
        /// With its secret in an `Authorization` header.
        ClientSecretBasic = "client_secret_basic",
    }
}
