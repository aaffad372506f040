//! The registry as JSON that keeps its order and every key, for an import to add to.

use opengeni_config::UrlText;
use opengeni_config::catalog::CREDENTIAL_KEYS;
use opengeni_config::input::text::is_identifier;
use opengeni_config::input::{Map, Set};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON as REGISTRY;
use serde::{Deserialize, Serialize};

use crate::ImportError;
use opengeni_deploy::Workload;

/// A provider or a model.
pub(crate) type Object = Map<String, Json>;

/// `serde_json::Value` would sort the operator's keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Json {
    Null,
    Flag(bool),
    Number(serde_json::Number),
    Text(String),
    List(Vec<Self>),
    Object(Object),
}

impl Json {
    pub(crate) fn of(value: impl Serialize) -> Self {
        serde_json::to_string(&value)
            .and_then(|text| serde_json::from_str(&text))
            .unwrap_or(Self::Null)
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub(crate) fn as_object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub(crate) fn as_object_mut(&mut self) -> Option<&mut Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }
}

pub(crate) fn text<'a>(object: &'a Object, key: &str) -> Option<&'a str> {
    object.get(key)?.as_text()
}

pub(crate) fn set(object: &mut Object, key: &str, value: impl Serialize) {
    object.insert(key.to_owned(), Json::of(value));
}

pub(crate) fn models(provider: &Object) -> impl Iterator<Item = &Object> {
    provider.get("models").into_iter().flat_map(Json::items).filter_map(Json::as_object)
}

pub(crate) fn upstream_id(model: &Object) -> Option<&str> {
    text(model, "upstreamModelId").or_else(|| text(model, "id"))
}

/// The providers of the registry that `workload` uses, if all of it may be printed.
/// `given_url` is one that the operator has just typed.
pub(crate) fn in_use(
    workload: &Workload,
    given_url: Option<&str>,
) -> Result<Vec<Object>, ImportError> {
    let written = workload.env().non_blank(REGISTRY);
    let unseen = workload
        .supplier(REGISTRY)
        .or_else(|| workload.may_supply(REGISTRY).filter(|_| written.is_none()));
    if let Some(source) = unseen {
        return Err(ImportError::UnseenRegistry(source.to_owned()));
    }
    let Some(written) = written else { return Ok(Vec::new()) };
    if workload.is_masked(REGISTRY) {
        return Err(ImportError::SecretRegistry);
    }
    let providers: Vec<Object> =
        serde_json::from_str(written).map_err(|_| ImportError::MalformedRegistry)?;
    for (index, provider) in providers.iter().enumerate() {
        if let Some((key, fix)) = inline_secret(provider, workload, given_url) {
            return Err(ImportError::InlineSecret { pointer: format!("/{index}{key}"), fix });
        }
    }
    Ok(providers)
}

/// Where `provider` has a secret, and what to do about it.
fn inline_secret(
    provider: &Object,
    workload: &Workload,
    given_url: Option<&str>,
) -> Option<(&'static str, &'static str)> {
    // People put the key itself where the name of its variable belongs.
    let is_name = |name: &str| {
        name.is_empty()
            || workload.env().get(name).is_some()
            || (is_identifier(name) && name.contains('_') && !name.contains(char::is_lowercase))
    };
    let has_private = |values: &str, public: &str, fold: fn(&str) -> String| {
        let names = provider.get(public).into_iter().flat_map(Json::items);
        let public: Set<_> = names.filter_map(Json::as_text).map(fold).collect();
        let mut sent =
            provider.get(values).and_then(Json::as_object).into_iter().flat_map(Map::keys);
        sent.any(|name| !public.contains(&fold(name)))
    };
    let secrets = [
        (
            text(provider, "apiKey").is_some_and(|key| !key.is_empty()),
            "/apiKey",
            "move the key into a variable, and name that in `apiKeyEnv`",
        ),
        (
            text(provider, "apiKeyEnv").is_some_and(|name| !is_name(name)),
            "/apiKeyEnv",
            "write the name of a variable there, such as NORTH_API_KEY",
        ),
        (
            text(provider, "baseUrl")
                .is_some_and(|url| Some(url) != given_url && UrlText::from(url).redacted() != url),
            "/baseUrl",
            "merge into a copy whose URL has only plain words in its path, and put the URL back",
        ),
        (
            has_private("defaultHeaders", "publicDefaultHeaderNames", str::to_ascii_lowercase),
            "/defaultHeaders",
            "merge into a copy without the headers that are not public, and put them back",
        ),
        (
            has_private("defaultQuery", "publicDefaultQueryNames", str::to_owned),
            "/defaultQuery",
            "merge into a copy without the parameters that are not public, and put them back",
        ),
        (
            has_stray_credential(provider, CREDENTIAL_KEYS)
                || models(provider).any(|model| has_stray_credential(model, &[])),
            "",
            "remove the key that looks like a credential, which the registry does not read",
        ),
    ];
    secrets.into_iter().find_map(|(holds, key, fix)| holds.then_some((key, fix)))
}

/// A misspelt key, such as `api_key` or `headers`, does nothing, and is a secret all the same.
fn has_stray_credential(object: &Object, known: &[&str]) -> bool {
    const WORDS: [&str; 9] =
        ["auth", "bearer", "credential", "header", "key", "password", "query", "secret", "token"];
    // Token limits are numbers.
    let texts = object
        .iter()
        .filter(|(_, it)| matches!(it, Json::Text(_) | Json::List(_) | Json::Object(_)));
    let mut stray =
        texts.filter(|(key, _)| !known.contains(&key.as_str())).map(|(key, _)| key.to_lowercase());
    stray.any(|key| WORDS.iter().any(|word| key.contains(word)))
}
