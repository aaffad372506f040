//! The URL and headers of a model call, as the TypeScript worker's client would send them.

use opengeni_contracts::{UpstreamPayer, WireApi};
use opengeni_input::text::names_a_credential;
use opengeni_input::{Map, Secret, UrlText, js};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use crate::fields::is_header_name;
use crate::{Provider, ProviderKind, base_url};

const OPENAI_BASE_URL: &str = "https://api.openai.com/v1";

/// What OpenAI's SDK escapes in a query: all but the unreserved characters of RFC 3986.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Where to `POST` a model call, for any HTTP client.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProviderRequest {
    /// The whole URL, with its query encoded.
    pub url: UrlText,
    /// The headers, with the key's `authorization` first. Each is a valid name and value. Send
    /// `content-type: application/json` too, as `to_http` does.
    pub headers: Vec<(String, Secret)>,
}

/// The root of a provider's API, for a client that adds the path of a call by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ApiBase {
    /// The URL to which `/responses` or `/chat/completions` is added. It has no query, and does not
    /// end in a slash.
    pub url: UrlText,
    /// The query of every call, not yet encoded.
    pub query: Vec<(String, Secret)>,
}

/// Why a provider cannot be called. The TypeScript services load such a provider too, and also
/// fail only when they call it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// Its base URL is not `http` or `https`.
    #[error("the provider's base URL does not start with http:// or https://")]
    NotAWebUrl,
    /// There is no key for it.
    #[error("the provider has no API key")]
    MissingKey,
    /// The header with this name has a control character in its value.
    #[error("the value of the provider's `{0}` header has a control character in it")]
    InvalidHeader(String),
    /// A line of `OPENAI_CUSTOM_HEADERS` has no header's name before its colon. It may be a secret,
    /// so it is not repeated.
    #[error("a line of OPENAI_CUSTOM_HEADERS does not start with a header's name")]
    InvalidHeaderName,
    /// A workspace's key was given for a provider that the deployment pays.
    #[error("the provider does not take a workspace's key")]
    UnexpectedKey,
    /// Its URL is too long for the `http` crate, or has a character that the crate refuses.
    #[error("the provider's URL cannot be sent as it is")]
    InvalidUrl,
}

impl Provider {
    /// The URL and headers of a model call.
    ///
    /// A subscription's request has no `authorization`, and a workspace's gateway cannot be called
    /// without one: use [`request_with`](Self::request_with) for those.
    pub fn request(&self) -> Result<ProviderRequest, RequestError> {
        let key = match self.kind {
            ProviderKind::ApiKey
            | ProviderKind::ManagedGateway
            | ProviderKind::WorkspaceGateway => {
                Some(self.api_key().ok_or(RequestError::MissingKey)?)
            }
            ProviderKind::Anonymous
            | ProviderKind::CodexSubscription
            | ProviderKind::XaiSubscription => None,
        };
        self.build_request(key)
    }

    /// As [`request`](Self::request), with a workspace's own gateway key or subscription token.
    ///
    /// A subscription also needs headers that only its connection knows. The service author's guide
    /// lists them.
    pub fn request_with(&self, workspace_key: &Secret) -> Result<ProviderRequest, RequestError> {
        if self.billing().upstream_payer == UpstreamPayer::Deployment {
            return Err(RequestError::UnexpectedKey);
        }
        if js::is_blank(workspace_key.expose()) {
            return Err(RequestError::MissingKey);
        }
        self.build_request(Some(workspace_key))
    }

    /// The root of its API and the query of every call, for a caller with an SDK of its own.
    pub fn api_base(&self) -> Result<ApiBase, RequestError> {
        let base = self.base_url().map_or(OPENAI_BASE_URL, UrlText::expose);
        let mut url =
            Url::parse(base).ok().filter(base_url::is_web).ok_or(RequestError::NotAWebUrl)?;
        url.set_query(None);
        url.set_fragment(None);
        let path = url.path().trim_end_matches('/');
        // Azure's v1 API is the one that takes no version.
        let is_v1 = path.to_ascii_lowercase().ends_with("/openai/v1");
        let is_codex =
            self.kind == ProviderKind::CodexSubscription && self.api == WireApi::Responses;
        let codex = (is_codex && !path.ends_with("/codex")).then_some("codex");

        let azure = self.azure.as_ref();
        let deployment = azure.and_then(|azure| azure.deployment.as_deref());
        let segments =
            deployment.into_iter().flat_map(|name| ["openai", "deployments", name]).chain(codex);
        url.path_segments_mut()
            .map_err(|()| RequestError::NotAWebUrl)?
            .pop_if_empty()
            .extend(segments);

        let version = azure.and_then(|azure| azure.api_version.as_deref());
        let version =
            version.filter(|_| deployment.is_some() || !is_v1).map(|it| ("api-version", it.into()));
        let query = self.query().map(|(name, value)| (name, value.clone())).chain(version);
        Ok(ApiBase {
            url: url.as_str().trim_end_matches('/').into(),
            query: query.map(|(name, value)| (name.to_owned(), value)).collect(),
        })
    }

    /// Whether it is OpenAI's own API, and not Azure or a proxy.
    pub fn is_openai_itself(&self) -> bool {
        let is_openai = |url: &UrlText| {
            url.expose().trim_end_matches(['?', '#']).trim_end_matches('/') == OPENAI_BASE_URL
        };
        self.azure.is_none() && self.base_url().is_none_or(is_openai)
    }

    fn build_request(&self, key: Option<&Secret>) -> Result<ProviderRequest, RequestError> {
        let headers = self.request_headers(key)?;
        let ApiBase { url, query } = self.api_base()?;
        let call = match self.api {
            WireApi::Responses => "/responses",
            WireApi::Chat => "/chat/completions",
        };
        let mut url = [url.expose(), call].concat();
        for (index, (name, value)) in query.iter().enumerate() {
            url.push(if index == 0 { '?' } else { '&' });
            url.extend(utf8_percent_encode(name, ESCAPED).chain(["="]));
            url.extend(utf8_percent_encode(value.expose(), ESCAPED));
        }
        Ok(ProviderRequest { url: url.into(), headers })
    }

    /// As in OpenAI's SDK, the environment's headers replace the key, and the provider's own
    /// replace both.
    fn request_headers(&self, key: Option<&Secret>) -> Result<Vec<(String, Secret)>, RequestError> {
        let bearer = key.map(|key| format!("Bearer {}", key.expose()));
        let mut headers = Map::default();
        headers.extend(bearer.as_deref().map(|bearer| ("authorization", bearer)));
        headers.extend(self.env_headers.iter().filter(|(name, _)| self.takes_from_env(name)));
        headers.extend(self.headers().map(|(name, value)| (name, value.expose().as_str())));
        headers.into_iter().map(|(name, value)| header(name, value)).collect()
    }

    /// Whether the worker lets the environment's header `name` reach this provider.
    fn takes_from_env(&self, name: &str) -> bool {
        let keeps_own_token = match self.kind {
            ProviderKind::Anonymous => {
                let of_the_account = ["cookie2", "openai-organization", "openai-project"];
                return !names_a_credential(name) && !of_the_account.contains(&name);
            }
            ProviderKind::CodexSubscription | ProviderKind::XaiSubscription => true,
            ProviderKind::ApiKey => self.azure.as_ref().is_some_and(|azure| azure.uses_ad_token),
            ProviderKind::ManagedGateway | ProviderKind::WorkspaceGateway => false,
        };
        name != "authorization" || !keeps_own_token
    }
}

#[cfg(feature = "http")]
impl ProviderRequest {
    /// A `POST` with this URL, these headers and a JSON `body`. The headers are marked sensitive, so
    /// that `Debug` does not print a key. It does print the URL, with any query.
    ///
    /// ```
    /// use opengeni_catalog::{Catalog, Env};
    ///
    /// let catalog = Catalog::load(&Env::from_iter([("OPENAI_API_KEY", "sk-1")]))?;
    /// let request = catalog.models()[0].provider().request()?.to_http(())?;
    /// assert_eq!(request.headers()["authorization"], "Bearer sk-1");
    /// assert_eq!(request.headers()["content-type"], "application/json");
    /// assert!(!format!("{:?}", request.into_parts().0).contains("sk-1"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_http<B>(&self, body: B) -> Result<http::Request<B>, RequestError> {
        let mut request = http::Request::new(body);
        *request.method_mut() = http::Method::POST;
        *request.uri_mut() = self.url.expose().parse().map_err(|_| RequestError::InvalidUrl)?;
        for (name, value) in &self.headers {
            let invalid = || RequestError::InvalidHeader(name.clone());
            let mut value = http::HeaderValue::from_str(value.expose()).map_err(|_| invalid())?;
            value.set_sensitive(true);
            let name = http::HeaderName::try_from(name).map_err(|_| invalid())?;
            request.headers_mut().try_insert(name, value).map_err(|_| invalid())?;
        }
        let json = http::HeaderValue::from_static("application/json");
        let too_many = |_| RequestError::InvalidHeader(http::header::CONTENT_TYPE.to_string());
        request.headers_mut().try_insert(http::header::CONTENT_TYPE, json).map_err(too_many)?;
        Ok(request)
    }
}

/// Trims a value as `fetch` does, so that a key saved with its line end still works.
fn header(name: &str, value: &str) -> Result<(String, Secret), RequestError> {
    if !is_header_name(name) {
        return Err(RequestError::InvalidHeaderName);
    }
    let value = value.trim_matches([' ', '\t', '\r', '\n']);
    if value.contains(|c: char| c.is_ascii_control() && c != '\t') {
        return Err(RequestError::InvalidHeader(name.to_owned()));
    }
    Ok((name.to_owned(), value.into()))
}
