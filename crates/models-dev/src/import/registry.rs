//! Where in the registry an imported model goes.
//!
//! A provider of the registry has one URL and one protocol, and a provider of the source may have
//! several. Each further one gets an entry of its own, such as `north-responses` beside `north`.

use opengeni_config::catalog::WireApi;
use opengeni_config::input::{MAX_VALUE_BYTES, Map, Set};

use super::entry::Entry;
use super::request::ImportError;
use super::route::has_blank;
use crate::names::UrlKey;

/// The registry, opened at the entries that stand for one provider of the source.
#[derive(Default)]
pub(super) struct Registry {
    /// The id of that provider's main entry.
    pub id: String,
    /// What a further entry starts as.
    main: Entry,
    providers: Vec<Entry>,
    /// The models of each such entry, by its place in `providers`.
    models: Map<usize, Vec<Entry>>,
    places: Map<(Option<UrlKey>, WireApi), usize>,
    taken_ids: Set<String>,
    ids_tried: Map<WireApi, usize>,
    added_bytes: usize,
}

impl Registry {
    /// `main` may be one of `providers`, or else is added with its first model.
    pub(super) fn new(providers: Vec<Entry>, mut main: Entry) -> Self {
        main.set("models", [(); 0]);
        let id = main.text("id").unwrap_or_default();
        let own_prefixes = [format!("{id}-chat"), format!("{id}-responses")];
        let key_variable = main.text("apiKeyEnv");

        let mut registry = Self { id, main, ..Self::default() };
        for (place, provider) in providers.iter().enumerate() {
            let id = provider.text("id").unwrap_or_default();
            let is_own_id = id == registry.id || own_prefixes.iter().any(|it| id.starts_with(it));
            if is_own_id && provider.text("apiKeyEnv") == key_variable {
                registry.models.insert(place, provider.models());
                registry.places.entry((provider.url(), provider.api())).or_insert(place);
            }
            registry.taken_ids.insert(id);
        }
        Self { providers, ..registry }
    }

    /// The provider's models that are in the registry.
    pub(super) fn models_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.models.values_mut().flatten()
    }

    /// The place of the entry for `url` and `api`, which is added if there is none.
    pub(super) fn place(&mut self, url: &str, api: WireApi) -> Result<usize, ImportError> {
        if has_blank(url) {
            return Err(ImportError::Lacking(format!(
                "the source's URL has a blank to fill in, {url}; give the whole URL with --base-url"
            )));
        }
        let route = (Some(UrlKey::of(url)), api);
        let place = *self.places.entry(route).or_insert(self.providers.len());
        if place == self.providers.len() {
            let mut provider = self.main.clone();
            provider.set("id", self.free_id(api));
            provider.set("api", api);
            provider.set("baseUrl", url);
            self.added_bytes += provider.bytes();
            self.providers.push(provider);
        }
        Ok(place)
    }

    /// Adds `model` to the entry at `place`, and returns that entry's id.
    pub(super) fn add(&mut self, place: usize, model: Entry) -> Result<String, ImportError> {
        self.added_bytes += model.bytes();
        if self.added_bytes > MAX_VALUE_BYTES {
            return Err(ImportError::TooLarge);
        }
        self.models.entry(place).or_default().push(model);
        Ok(self.providers[place].text("id").unwrap_or_default())
    }

    /// The first of `north`, `north-chat`, `north-chat-2` and so on that no provider has.
    fn free_id(&mut self, api: WireApi) -> String {
        let tried = self.ids_tried.entry(api).or_default();
        loop {
            let id = match *tried {
                0 => self.id.clone(),
                1 => format!("{}-{api}", self.id),
                number => format!("{}-{api}-{number}", self.id),
            };
            *tried += 1;
            if self.taken_ids.insert(id.clone()) {
                return id;
            }
        }
    }

    pub(super) fn into_providers(mut self) -> Vec<Entry> {
        for (place, models) in self.models {
            self.providers[place].set("models", models);
        }
        self.providers
    }
}
