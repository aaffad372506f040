//! What the steps of an import share.

use opengeni_config::catalog::Capabilities;
use opengeni_config::input::{Map, Set};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON as REGISTRY;
use opengeni_config::{Catalog, Env, Release, Report, Settings};

use super::request::ImportRequest;
use crate::names::{UrlKey, api_root};
use crate::source::{Model, Provider};

pub(super) struct Importer<'a> {
    pub request: ImportRequest<'a>,
    pub env: &'a Env,
    pub settings: Settings,
    /// The capabilities of a reasoning model that spells out none.
    pub assumed: Option<Capabilities>,
    pub provider: &'a Provider<'a>,
    /// The provider's URL in the source.
    pub listed_url: Option<UrlKey>,
    /// A URL that the operator chose, which says that OpenAI's protocol is spoken there.
    pub given_url: Option<String>,
    /// Each remark once, with the ids of the models that it is about.
    pub remarks: Map<String, Set<String>>,
}

impl<'a> Importer<'a> {
    pub(super) fn new(
        request: ImportRequest<'a>,
        provider: &'a Provider<'a>,
        env: &'a Env,
    ) -> Self {
        let settings = Settings::read(env, &mut Report::default());
        Self {
            request,
            env,
            assumed: assumed_capabilities(settings.release),
            settings,
            provider,
            listed_url: provider.url().map(UrlKey::of),
            given_url: request.base_url.map(str::to_owned),
            remarks: Map::default(),
        }
    }

    pub(super) fn remark(&mut self, text: String) {
        self.remarks.entry(text).or_default();
    }

    pub(super) fn remark_on(&mut self, model: &Model<'_>, text: &str) {
        self.remarks.entry(text.to_owned()).or_default().insert(model.id.clone());
    }

    /// The URL of a model that the source does not reach at its provider's.
    pub(super) fn other_url(&self, model: &'a Model<'_>) -> Option<&'a str> {
        model.own_url().filter(|url| self.listed_url != Some(UrlKey::of(url))).map(api_root)
    }
}

/// The catalog alone knows what it assumes of a model, so it is given one to load.
fn assumed_capabilities(release: Release) -> Option<Capabilities> {
    const SAMPLE: &str = r#"[{"id": "p", "baseUrl": "https://p.example/v1", "apiKey": "k",
                              "models": [{"id": "p/m", "reasoningEffort": true}]}]"#;
    let env = Env::from_iter([(Release::VARIABLE, release.as_str()), (REGISTRY, SAMPLE)]);
    Some(Catalog::load(&env).ok()?.get("p/m")?.capabilities().clone())
}
