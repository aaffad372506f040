//! The registry's main entry for a provider of the source.

use opengeni_config::catalog::WireApi;
use opengeni_config::input::text::{is_identifier, quote};

use super::entry::Entry;
use super::importer::Importer;
use super::request::ImportError;
use super::route::Protocol;
use crate::names::{UrlKey, api_root, registry_id};
use crate::source::Model;

impl Importer<'_> {
    /// The entry that has the provider's id, or else the one that has its URL.
    pub(super) fn present_entry(&self, in_use: &[Entry]) -> Result<Option<Entry>, ImportError> {
        let id = registry_id(self.request.provider);
        let url = self.request.base_url.or(self.provider.url()).map(UrlKey::of);
        let by_id = in_use.iter().find(|entry| entry.text("id").as_ref() == Some(&id));
        let by_url = in_use.iter().find(|entry| url.is_some() && entry.url() == url);
        match by_id {
            Some(it) if self.request.base_url.is_none() || it.url() == url => Ok(by_id.cloned()),
            Some(_) if by_url.is_none() => Err(ImportError::OtherUrl(id)),
            _ => Ok(by_url.cloned()),
        }
    }

    /// The URL of a present entry, unless it is one that the source has for the provider or a model.
    pub(super) fn chosen_url(&self, entry: &Entry) -> Option<String> {
        let url = entry.url()?;
        let of_models = self.provider.models.values().filter_map(Model::own_url);
        let is_listed = of_models.chain(self.provider.url()).any(|it| UrlKey::of(it) == url);
        if is_listed { None } else { entry.text("baseUrl") }
    }

    pub(super) fn new_entry(&mut self) -> Result<Entry, ImportError> {
        let (request, provider) = (self.request, self.provider);
        let (id, source_id) = (registry_id(request.provider), quote(request.provider));
        let Some(url) = request.base_url.or(provider.url().map(api_root)) else {
            let error = format!("the source has no URL for {source_id}; give one with --base-url");
            return Err(ImportError::Lacking(error));
        };
        if request.base_url.is_none() && provider.url() != Some(url) {
            self.remark(format!("the base URL is cut to {url}"));
        }
        if id != request.provider {
            let reason = format!("the registry cannot take the id {source_id}");
            self.remark(format!("{reason}, so the provider is {}", quote(&id)));
        }
        let protocol = Protocol::of_provider(provider);
        if let (Protocol::Unknown | Protocol::Other, Some(client)) = (protocol, &provider.npm) {
            let advice = "check that the base URL serves OpenAI's Chat Completions";
            self.remark(format!("the source reaches this provider with {client}; {advice}"));
        }

        let mut entry = Entry::default();
        entry.set("id", &id);
        entry.set_label(provider.name.as_deref());
        entry.set("api", protocol.api());
        entry.set("baseUrl", url);
        entry.set("apiKeyEnv", key_variable(&id, provider.env.as_deref().unwrap_or_default()));
        Ok(entry)
    }

    /// The protocol of the models that name none. It is that of the `main` entry, unless that entry
    /// has it only for the sake of its models.
    pub(super) fn usual_api(&self, main: &Entry) -> WireApi {
        let listed = |model: &Entry| self.provider.models.get(&model.upstream_id());
        if main.models().iter().all(|model| listed(model).and_then(Protocol::of_model).is_some()) {
            Protocol::of_provider(self.provider).api()
        } else {
            main.api()
        }
    }
}

/// The source lists a provider's account, region and key variables alike.
fn key_variable(id: &str, listed: &[String]) -> String {
    let with_word = |word| listed.iter().find(|name| name.contains(word)).cloned();
    let name = ["API_KEY", "TOKEN", "_PAT", "KEY"].into_iter().find_map(with_word);
    let name = name.unwrap_or_else(|| format!("{id}_API_KEY").to_uppercase());
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    // A shell cannot set a name that starts with a digit.
    if is_identifier(&name) { name } else { format!("PROVIDER_{name}") }
}
