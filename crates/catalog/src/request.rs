//! The URL and headers of a model call, as the TypeScript worker's client would send them.

use opengeni_contracts::WireApi;
use opengeni_input::{Secret, UrlText};
use url::Url;

use crate::{Provider, ProviderKind, base_url};

const OPENAI_BASE_URL: &str = "https://api.openai.com/v1";

/// What Azure needs beyond a base URL. None of it but the kind of credential is hashed.
#[derive(Clone, Debug)]
pub(crate) struct AzureRoute {
    /// Set when the base URL is only the resource's endpoint.
    pub(crate) deployment: Option<String>,
    pub(crate) api_version: Option<String>,
    pub(crate) uses_ad_token: bool,
}

/// Where to `POST` a model call, for any HTTP client.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProviderRequest {
    /// The whole URL, with its query encoded.
    pub url: UrlText,
    /// The headers, `authorization` first. Each is a valid name and value.
    pub headers: Vec<(String, Secret)>,
}

/// Why a provider cannot be called. The TypeScript services load such a provider too, and also
/// fail only when they call it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// Its base URL is not `http` or `https`.
    #[error("the provider's base URL does not start with http:// or https://")]
    NotAWebUrl,
    /// The deployment has no key for it.
    #[error("the provider has no API key")]
    MissingKey,
    /// The header with this name has a control character in its value.
    #[error("the value of the provider's `{0}` header has a control character in it")]
    InvalidHeader(String),
}

impl Provider {
    /// The URL and headers of a model call.
    ///
    /// A subscription's request has no `authorization`: add the workspace's own token.
    pub fn request(&self) -> Result<ProviderRequest, RequestError> {
        let bearer = match self.kind {
            ProviderKind::ApiKey => {
                let key = self.api_key().ok_or(RequestError::MissingKey)?;
                Some(header("authorization", &format!("Bearer {}", key.expose())))
            }
            ProviderKind::CodexSubscription => None,
        };
        let others = self.headers().map(|(name, value)| header(name, value.expose()));
        let headers = bearer.into_iter().chain(others).collect::<Result<_, _>>()?;
        let url = self.call_url().ok_or(RequestError::NotAWebUrl)?;
        Ok(ProviderRequest { url: String::from(url).into(), headers })
    }

    fn call_url(&self) -> Option<Url> {
        let base = self.base_url().map_or(OPENAI_BASE_URL, UrlText::expose);
        let mut url = Url::parse(base).ok().filter(base_url::is_web)?;
        url.set_query(None);
        url.set_fragment(None);
        // Azure's v1 API is the one that takes no version.
        let is_v1 = url.path().trim_end_matches('/').to_ascii_lowercase().ends_with("/openai/v1");

        let azure = self.azure.as_ref();
        let deployment = azure.and_then(|azure| azure.deployment.as_deref());
        let call: &[&str] = match (self.kind, self.api) {
            (ProviderKind::CodexSubscription, WireApi::Responses) => &["codex", "responses"],
            (_, WireApi::Responses) => &["responses"],
            (_, WireApi::Chat) => &["chat", "completions"],
        };
        let prefix = deployment.into_iter().flat_map(|name| ["openai", "deployments", name]);
        url.path_segments_mut().ok()?.pop_if_empty().extend(prefix).extend(call);

        let version = azure.and_then(|azure| azure.api_version.as_deref());
        let version =
            version.filter(|_| deployment.is_some() || !is_v1).map(|it| ("api-version", it));
        for (name, value) in
            self.query().map(|(name, value)| (name, value.expose().as_str())).chain(version)
        {
            url.query_pairs_mut().append_pair(name, value);
        }
        Some(url)
    }
}

/// Trims a value as `fetch` does, so that a key saved with its line end still works.
fn header(name: &str, value: &str) -> Result<(String, Secret), RequestError> {
    let value = value.trim_matches([' ', '\t', '\r', '\n']);
    if value.contains(|c: char| c.is_ascii_control() && c != '\t') {
        return Err(RequestError::InvalidHeader(name.to_owned()));
    }
    Ok((name.to_owned(), value.into()))
}
