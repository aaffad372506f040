//! How the source's ids and URLs are matched with the registry's.

use opengeni_config::UrlText;
use opengeni_config::catalog::Connection;

/// The id that the registry will take for a provider of the source, under any release.
pub(crate) fn registry_id(source_id: &str) -> String {
    let id = source_id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let connections = [Connection::Codex, Connection::SuperGrok, Connection::WorkspaceGateway];
    let is_reserved = matches!(id.as_str(), "" | "openai" | "azure" | "opengeni-gateway")
        || connections.iter().any(|connection| {
            connection.provider_id() == id || connection.model_prefix() == format!("{id}/")
        });
    if is_reserved { id + "-api" } else { id }
}

/// A URL without the endpoint that the source sometimes has in it.
pub(crate) fn api_root(url: &str) -> &str {
    url.strip_suffix("/chat/completions").unwrap_or(url)
}

/// A base URL in a form that is equal for all of its spellings.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct UrlKey(String);

impl UrlKey {
    pub(crate) fn of(url: impl AsRef<str>) -> Self {
        let parsed = UrlText::from(url.as_ref()).parse();
        let url = parsed.as_ref().map_or(url.as_ref(), |url| url.as_str());
        Self(api_root(url.trim_end_matches('/')).to_owned())
    }
}
