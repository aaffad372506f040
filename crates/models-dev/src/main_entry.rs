//! The first entry of the registry for a provider of the source.

use opengeni_config::catalog::WireApi;
use opengeni_config::input::text::{is_identifier, quote};

use crate::providers;
use crate::registry::{self, Object, set, text};
use crate::request::{ImportError, ImportRequest, Remarks};
use crate::route::Protocol;
use crate::source::{self, Provider, api_root, url_key};

/// The registry's entry for the provider: the one with its id, or else the one with its URL.
pub(crate) fn present_entry<'a>(
    in_use: &'a [Object],
    request: &ImportRequest<'_>,
    provider: &Provider<'_>,
) -> Result<Option<&'a Object>, ImportError> {
    let id = source::registry_id(request.provider);
    let url = request.base_url.or(provider.api.as_deref()).map(url_key);
    let has_url = |entry: &&Object| url.is_some() && text(entry, "baseUrl").map(url_key) == url;
    match in_use.iter().find(|entry| text(entry, "id") == Some(&id)) {
        Some(entry) if has_url(&entry) || request.base_url.is_none() => Ok(Some(entry)),
        Some(_) => in_use.iter().find(has_url).map(Some).ok_or(ImportError::OtherUrl(id)),
        None => Ok(in_use.iter().find(has_url)),
    }
}

/// The URL of a present entry, unless it is one that the source has for the provider or a model.
pub(crate) fn chosen_url<'a>(entry: &'a Object, provider: &Provider<'_>) -> Option<&'a str> {
    let url = text(entry, "baseUrl")?;
    let own = provider.models.values().filter_map(source::Model::own_url);
    let key = url_key(url);
    provider
        .api
        .as_deref()
        .into_iter()
        .chain(own)
        .all(|listed| url_key(listed) != key)
        .then_some(url)
}

pub(crate) fn new_entry(
    request: &ImportRequest<'_>,
    provider: &Provider<'_>,
    remarks: &mut Remarks<'_>,
) -> Result<Object, ImportError> {
    let (id, asked) = (source::registry_id(request.provider), quote(request.provider));
    let listed = provider.api.as_deref().filter(|url| !url.is_empty());
    let url = request.base_url.or(listed.map(api_root)).ok_or_else(|| {
        ImportError::Lacking(format!("the source has no URL for {asked}; give one with --base-url"))
    })?;
    if request.base_url.is_none() && listed != Some(url) {
        remarks.add(format!("the base URL is cut to {url}"), None);
    }
    if id != request.provider {
        remarks.add(
            format!("the registry cannot take the id {asked}, so the provider is {}", quote(&id)),
            None,
        );
    }
    let protocol = Protocol::of_client(provider.npm.as_deref());
    if let (Protocol::Unknown | Protocol::Other, Some(client)) = (protocol, &provider.npm) {
        remarks.add(format!("the source reaches this provider with {client}; check that the base URL serves OpenAI's Chat Completions"), None);
    }

    let mut entry = Object::default();
    set(&mut entry, "id", &id);
    set_label(&mut entry, provider.name.as_deref());
    set(&mut entry, "api", protocol.api());
    set(&mut entry, "baseUrl", url);
    set(&mut entry, "apiKeyEnv", key_variable(&id, provider));
    Ok(entry)
}

pub(crate) fn has_blank(url: &str) -> ImportError {
    ImportError::Lacking(format!(
        "the source's URL has a blank to fill in, {url}; give the whole URL with --base-url"
    ))
}

pub(crate) fn set_label(entry: &mut Object, name: Option<&str>) {
    if let Some(name) = name.filter(|name| !name.is_empty()) {
        set(entry, "label", name);
    }
}

/// The source lists a provider's account, region and key variables alike.
fn key_variable(id: &str, provider: &Provider<'_>) -> String {
    let listed = ["API_KEY", "TOKEN", "_PAT", "KEY"]
        .iter()
        .find_map(|word| provider.env.iter().flatten().find(|name| name.contains(word)));
    let name = listed.cloned().unwrap_or_else(|| format!("{id}_API_KEY").to_uppercase());
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    // A shell cannot set a name that starts with a digit.
    if is_identifier(&name) { name } else { format!("PROVIDER_{name}") }
}

/// The protocol of the models that name none. It is that of the `main` entry, unless that entry has
/// it only for the sake of its models.
pub(crate) fn usual_api(main: &Object, provider: &Provider<'_>) -> WireApi {
    let has_own = |model: &Object| {
        let listed = registry::upstream_id(model).and_then(|id| provider.models.get(id));
        listed.and_then(Protocol::of_model).is_some()
    };
    if registry::models(main).all(has_own) {
        Protocol::of_client(provider.npm.as_deref()).api()
    } else {
        providers::api(main)
    }
}
