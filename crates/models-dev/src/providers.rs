//! Where in the registry an imported model goes.
//!
//! A provider of the registry has one URL and one protocol, and a provider of the source may have
//! several. Each further one gets an entry of its own, such as `north-responses` beside `north`.

use opengeni_config::catalog::WireApi;
use opengeni_config::input::Map;

use crate::registry::{Json, Object, models, set, text, upstream_id};
use crate::source::url_key;

/// The registry, and those of its entries that stand for one provider of the source.
pub(crate) struct Providers {
    pub(crate) all: Vec<Object>,
    /// What a new entry starts as.
    pattern: Object,
    id: String,
    by_route: Map<(String, WireApi), usize>,
    /// The place of each model's provider, and its place in that.
    by_upstream_id: Map<String, Vec<(usize, usize)>>,
}

pub(crate) fn api(provider: &Object) -> WireApi {
    text(provider, "api").and_then(|word| word.parse().ok()).unwrap_or(WireApi::Chat)
}

impl Providers {
    /// `main` is the provider's first entry, whether it is in `all` or not.
    pub(crate) fn new(all: Vec<Object>, mut main: Object) -> Self {
        let id = text(&main, "id").unwrap_or_default().to_owned();
        let is_related = |provider: &Object| {
            let suffix = text(provider, "id").and_then(|other| other.strip_prefix(&id));
            suffix.is_some_and(|it| {
                it.is_empty() || it.starts_with("-chat") || it.starts_with("-responses")
            }) && provider.get("apiKeyEnv") == main.get("apiKeyEnv")
        };
        let (mut by_route, mut by_upstream_id) = (Map::default(), Map::<_, Vec<_>>::default());
        for (at, provider) in all.iter().enumerate().filter(|(_, it)| is_related(it)) {
            let url = url_key(text(provider, "baseUrl").unwrap_or_default());
            by_route.entry((url, api(provider))).or_insert(at);
            for (place, model) in models(provider).enumerate() {
                let upstream_id = upstream_id(model).unwrap_or_default().to_owned();
                by_upstream_id.entry(upstream_id).or_default().push((at, place));
            }
        }
        main.insert("models".to_owned(), Json::List(Vec::new()));
        Self { all, pattern: main, id, by_route, by_upstream_id }
    }

    /// The id that a model of the source gets.
    pub(crate) fn model_id(&self, upstream_id: &str) -> String {
        format!("{}/{upstream_id}", self.id)
    }

    /// Hands to `update` each model that has `upstream_id`, and says whether there is one.
    pub(crate) fn update(
        &mut self,
        upstream_id: &str,
        mut update: impl FnMut(&mut Object),
    ) -> bool {
        let Some(places) = self.by_upstream_id.get(upstream_id) else { return false };
        for &(provider, model) in places {
            let models = models_mut(&mut self.all[provider]);
            models
                .and_then(|it| it.get_mut(model)?.as_object_mut())
                .into_iter()
                .for_each(&mut update);
        }
        true
    }

    /// Adds `model` to the entry for `url` and `api`. Returns that entry's id if it is a further one.
    pub(crate) fn add(&mut self, model: Object, url: &str, api: WireApi) -> Option<&str> {
        let route = (url_key(url), api);
        if !self.by_route.contains_key(&route) {
            let mut provider = self.pattern.clone();
            set(&mut provider, "id", self.free_id(api));
            set(&mut provider, "api", api);
            set(&mut provider, "baseUrl", url);
            self.by_route.insert(route.clone(), self.all.len());
            self.all.push(provider);
        }
        let provider = &mut self.all[self.by_route[&route]];
        models_mut(provider)?.push(Json::Object(model));
        text(provider, "id").filter(|id| *id != self.id)
    }

    fn free_id(&self, api: WireApi) -> String {
        let taken: opengeni_config::input::Set<_> =
            self.all.iter().filter_map(|it| text(it, "id")).collect();
        let numbered = (2..=taken.len()).map(|number| format!("{}-{api}-{number}", self.id));
        let mut ids = [self.id.clone(), format!("{}-{api}", self.id)].into_iter().chain(numbered);
        ids.find(|id| !taken.contains(id.as_str())).unwrap_or_default()
    }
}

fn models_mut(provider: &mut Object) -> Option<&mut Vec<Json>> {
    if let Json::List(models) = provider.get_mut("models")? { Some(models) } else { None }
}
