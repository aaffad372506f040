//! Variables that hold JSON.

use opengeni_contracts::{Entitlement, Entitlements, UsageLimits};
use opengeni_input::json::{self, Keys, Node, Object, Read};
use opengeni_input::{Keyword, Map, Reading, Secret, UrlText};
use serde::Serialize;

/// JSON whose meaning belongs to a crate above this one. It may hold keys, so it is hidden whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JsonText(pub(crate) Secret);

impl JsonText {
    /// Parses it and lets `walk` read it. The findings are about no variable yet.
    pub fn read<T>(&self, walk: impl FnOnce(Node<'_>) -> T) -> Reading<T> {
        json::read_variable(self.0.expose(), walk)
    }
}

pub(crate) fn entitlements(text: &str) -> Reading<Entitlements> {
    json::read_variable(text, |table| {
        let entitlement = |(feature, value): (&str, Node<'_>)| {
            table.ensure(!feature.is_empty(), "has an empty key").ok()?;
            Some((feature.to_owned(), Entitlement::read(value).ok()?))
        };
        table.entries().into_iter().flatten().filter_map(entitlement).collect()
    })
}

pub(crate) fn usage_limits(text: &str) -> Reading<UsageLimits> {
    json::read_variable(text, |limits| UsageLimits::read(limits).unwrap_or_default())
}

pub(crate) fn oauth_clients(text: &str) -> Reading<Map<UrlText, OAuthClient>> {
    let client = |(issuer, node): (&str, Node<'_>)| Some((issuer.into(), oauth_client(node).ok()?));
    json::read_variable(text, |table| {
        table.named_entries().into_iter().flatten().filter_map(client).collect()
    })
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

pub(crate) fn social_clients(text: &str) -> Reading<Map<SocialNetwork, SocialOAuthClient>> {
    json::read_variable(text, |table| {
        let object = table.object(Keys::new(SocialNetwork::WORDS).closed()).ok();
        let client = |&network: &SocialNetwork| {
            Some((network, object.as_ref()?.optional(network.as_str(), social_client).ok()??))
        };
        SocialNetwork::ALL.iter().filter_map(client).collect()
    })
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
