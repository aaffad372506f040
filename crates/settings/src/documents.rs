//! Variables that hold JSON.

use opengeni_contracts::{Entitlements, UsageLimits};
use opengeni_input::json::checks::{Check, ensure};
use opengeni_input::json::{self, Node, or_default};
use opengeni_input::{Map, Reading, Secret, codes, js};
use serde::{Deserialize, Serialize};
use validator::Validate;

use crate::formats::{Format, plain_formats};
use crate::{Kind, McpServer, Value, mcp};

/// JSON whose meaning belongs to a crate above this one. It may hold keys, so it is hidden whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JsonText(Secret);

impl JsonText {
    /// Parses it and lets `walk` read it.
    pub fn read<T>(&self, walk: impl FnOnce(Node<'_>) -> T) -> Reading<T> {
        document(self.0.expose(), walk)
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

/// The TypeScript services skip parsing for an empty document, so any whitespace may surround one.
fn document<T>(text: &str, walk: impl FnOnce(Node<'_>) -> T) -> Reading<T> {
    json::read(if let empty @ ("{}" | "[]") = js::trim(text) { empty } else { text }, walk)
}

plain_formats! {
    Entitlements => Entitlements, Kind::Json, |text| document(text, entitlements);
    UsageLimits => UsageLimits, Kind::Json, |text| document(text, usage_limits);
    Map<String, OAuthClient> => Map<String, OAuthClient>, Kind::Json, |text| document(text, oauth_clients);
    Vec<McpServer> => Vec<McpServer>, Kind::Json, |text| json::read(text, mcp::read_servers);
}

fn entitlements(table: Node<'_>) -> Entitlements {
    let entitlement = |(feature, value): (&str, Node<'_>)| {
        if feature.is_empty() {
            table.flag(&codes::INVALID_FIELD, "has an empty key");
        }
        Some((feature.to_owned(), value.parse()?))
    };
    table.entries().filter_map(entitlement).collect()
}

fn usage_limits(limits: Node<'_>) -> UsageLimits {
    limits.read().and_then(json::Entry::into_sound).unwrap_or_default()
}

fn oauth_clients(table: Node<'_>) -> Map<String, OAuthClient> {
    let client = |(issuer, node): (&str, Node<'_>)| {
        Some((issuer.to_owned(), node.read::<OAuthClient>()?.into_sound()?))
    };
    table.named_entries().filter_map(client).collect()
}

/// A client that was registered by hand with an OAuth server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OAuthClient {
    /// The client's id.
    #[validate(length(min = 1))]
    pub client_id: String,
    /// Its secret, unless it is a public client.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(custom(function = "not_empty"))]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub client_secret: Option<Secret>,
    /// How it proves itself to the token endpoint.
    #[serde(default, deserialize_with = "or_default")]
    pub token_endpoint_auth_method: AuthMethod,
}

fn not_empty(secret: &Secret) -> Check {
    ensure(!secret.expose().is_empty(), "must not be empty")
}

opengeni_input::keywords! {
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
