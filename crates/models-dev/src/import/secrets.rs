//! Finds a secret in a registry, which a merge would print.

use opengeni_config::catalog::CREDENTIAL_KEYS;
use opengeni_config::input::Set;
use opengeni_config::input::text::{is_identifier, may_name_a_credential};
use opengeni_config::{Env, UrlText};
use serde_json::Value;

use super::request::ImportError;

/// `typed_url` is one that the operator has just typed, so it may be printed.
pub(super) fn ensure_none(
    json: &str,
    env: &Env,
    typed_url: Option<&str>,
) -> Result<(), ImportError> {
    // People put the key itself where the name of its variable belongs.
    let is_variable = |name: &str| {
        let looks_so = is_identifier(name) && name.contains('_') && name == name.to_uppercase();
        looks_so || env.get(name).is_some()
    };
    let is_plain = |url: &str| Some(url) == typed_url || UrlText::from(url).redacted() == url;

    let providers: Value =
        serde_json::from_str(json).map_err(|_| ImportError::MalformedRegistry)?;
    for (index, provider) in items(&providers).enumerate() {
        let text = |key| provider[key].as_str().filter(|text| !text.is_empty());
        let (key, fix) = if text("apiKey").is_some() {
            ("/apiKey", "move the key into a variable, and name that in `apiKeyEnv`")
        } else if !text("apiKeyEnv").is_none_or(is_variable) {
            ("/apiKeyEnv", "write the name of a variable there, such as NORTH_API_KEY")
        } else if !text("baseUrl").is_none_or(is_plain) {
            (
                "/baseUrl",
                "merge into a copy whose URL has only plain words in its path, and put the URL back",
            )
        } else if has_private_header(provider) {
            (
                "/defaultHeaders",
                "merge into a copy without the headers that are not public, and put them back",
            )
        } else if has_private_query(provider) {
            (
                "/defaultQuery",
                "merge into a copy without the parameters that are not public, and put them back",
            )
        } else if has_stray_credential(provider) {
            ("", "remove the key that looks like a credential, which the registry does not read")
        } else {
            continue;
        };
        return Err(ImportError::InlineSecret { pointer: format!("/{index}{key}"), fix });
    }
    Ok(())
}

fn has_private_header(provider: &Value) -> bool {
    let public = items(&provider["publicDefaultHeaderNames"]).filter_map(Value::as_str);
    let public: Set<_> = public.map(str::to_ascii_lowercase).collect();
    fields(&provider["defaultHeaders"])
        .any(|(name, _)| !public.contains(&name.to_ascii_lowercase()))
}

fn has_private_query(provider: &Value) -> bool {
    let public: Set<_> = items(&provider["publicDefaultQueryNames"]).map(Value::as_str).collect();
    fields(&provider["defaultQuery"]).any(|(name, _)| !public.contains(&Some(name.as_str())))
}

/// A misspelt key, such as `api_key` or `headers`, does nothing, and is a secret all the same.
fn has_stray_credential(provider: &Value) -> bool {
    let of_provider = fields(provider).filter(|(key, _)| !CREDENTIAL_KEYS.contains(&key.as_str()));
    let of_models = items(&provider["models"]).flat_map(fields);
    of_provider.chain(of_models).any(|(key, value)| {
        // Limits on tokens are numbers.
        let has_text = matches!(value, Value::String(_) | Value::Array(_) | Value::Object(_));
        let key = key.to_lowercase();
        has_text && (may_name_a_credential(&key) || key.contains("header") || key.contains("query"))
    })
}

fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
