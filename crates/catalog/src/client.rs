//! What the worker's OpenAI client knows of a provider beyond its definition.

use std::sync::Arc;

use opengeni_input::{Env, Secret, js};

/// The headers that OpenAI's SDK finds in the environment by itself, and sends to every provider.
#[derive(Clone, Debug)]
pub(crate) struct EnvHeaders(Arc<Secret<Vec<(String, String)>>>);

impl EnvHeaders {
    pub(crate) fn new(env: &Env) -> Self {
        let mut headers = Vec::new();
        for (name, variable) in
            [("openai-organization", "OPENAI_ORG_ID"), ("openai-project", "OPENAI_PROJECT_ID")]
        {
            headers.extend(env.non_blank(variable).map(|value| (name, value)));
        }
        let custom = env.non_blank("OPENAI_CUSTOM_HEADERS").unwrap_or_default();
        headers.extend(custom.lines().filter_map(|line| line.split_once(':')));

        let tidy =
            |(name, value)| (js::trim(name).to_ascii_lowercase(), js::trim(value).to_owned());
        Self(Arc::new(Secret::new(headers.into_iter().map(tidy).collect())))
    }

    /// Names in lower case, and values. A later header replaces an earlier one of its name.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.expose().iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// What Azure needs beyond a base URL. None of it but the kind of credential is hashed.
#[derive(Clone, Debug)]
pub(crate) struct AzureRoute {
    /// Set when the base URL is only the resource's endpoint.
    pub(crate) deployment: Option<String>,
    pub(crate) api_version: Option<String>,
    pub(crate) uses_ad_token: bool,
}
