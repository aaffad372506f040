use std::sync::{Arc, OnceLock};

use opengeni_contracts::Id;
use opengeni_input::{Map, Secret, Set};
use opengeni_pricing::PriceList;

use crate::defaults::Defaults;
use crate::{ContextLimits, Model, Provider, codex};

/// Every provider and model of a deployment.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub(crate) shared: Arc<Shared>,
    /// The built-in provider comes first.
    providers: Vec<Arc<Provider>>,
    models: Vec<Model>,
    by_name: Map<Id, Model>,
    with_codex: OnceLock<Box<Self>>,
}

/// What a catalog has in common with its Codex overlay.
#[derive(Debug)]
pub(crate) struct Shared {
    pub(crate) built_in: Arc<Provider>,
    pub(crate) defaults: Defaults,
    pub(crate) prices: PriceList,
    pub(crate) is_codex_enabled: bool,
    /// Hidden, because people put the key itself in `apiKeyEnv`.
    pub(crate) key_variables: Secret<Set<String>>,
}

impl Catalog {
    pub(crate) fn new(
        shared: Arc<Shared>,
        providers: Vec<Arc<Provider>>,
        models: Vec<Model>,
    ) -> Self {
        let mut by_name = Map::default();
        by_name.reserve(models.len());
        for model in &models {
            by_name.extend(model.names().map(|name| (name.clone(), model.clone())));
        }
        Self { shared, providers, models, by_name, with_codex: OnceLock::new() }
    }

    /// The model with this id or alias.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Model> {
        self.by_name.get(name)
    }

    /// The id that `name` is an alias of, or else `name` itself.
    pub fn canonical_id<'a>(&'a self, name: &'a str) -> &'a str {
        self.get(name).map_or(name, |model| model.id())
    }

    /// The built-in provider's models, then the registry's in their written order.
    pub fn models(&self) -> &[Model] {
        &self.models
    }

    /// The built-in provider, then the registry's in their written order.
    pub fn providers(&self) -> impl Iterator<Item = &Provider> {
        self.providers.iter().map(AsRef::as_ref)
    }

    /// The provider that a workspace's allowlist must permit for `name`.
    ///
    /// It is the one that the TypeScript worker would call: a `codex/` model always needs the
    /// subscription, and an unknown model goes to the built-in provider.
    pub fn routed_provider_id(&self, name: &str) -> &str {
        if self.canonical_id(name).starts_with(codex::MODEL_PREFIX) {
            return codex::PROVIDER_ID;
        }
        self.get(name).map_or(&*self.shared.built_in, Model::provider).id()
    }

    /// Every price in force: built-in ones, under the registry's, under the overrides.
    pub fn prices(&self) -> &PriceList {
        &self.shared.prices
    }

    /// The limits of a model that declares none.
    pub fn default_context(&self) -> ContextLimits {
        self.shared.defaults.context
    }

    /// Whether a registry provider takes its key from the variable `name`.
    pub fn reads_key_from(&self, name: &str) -> bool {
        self.shared.key_variables.expose().contains(name)
    }

    /// This catalog as a workspace with a ChatGPT subscription sees it, with the `codex/` models.
    pub fn with_codex(&self) -> &Self {
        self.with_codex.get_or_init(|| {
            let (mut providers, mut models) = (self.providers.clone(), self.models.clone());
            if let Some((provider, added)) = codex::overlay(self) {
                providers.push(provider);
                models.extend(added);
            }
            Box::new(Self::new(Arc::clone(&self.shared), providers, models))
        })
    }

    /// The catalog that turns are checked against: [`with_codex`](Self::with_codex) if the
    /// deployment has subscriptions turned on.
    #[inline]
    pub fn for_turns(&self) -> &Self {
        if self.shared.is_codex_enabled { self.with_codex() } else { self }
    }
}
