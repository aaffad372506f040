use std::sync::{Arc, OnceLock};

use opengeni_contracts::{Id, Keyword, Release};
use opengeni_input::{Diagnostic, Map, Secret, Set};
use opengeni_pricing::{PriceList, VideoRates};

use crate::defaults::Defaults;
use crate::{
    Connection, ContextLimits, DeclaredLimits, Model, Provider, ProviderKind, connections, release,
};

/// Every provider and model of a deployment. A clone shares them.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub(crate) shared: Arc<Shared>,
    offer: Arc<Offer>,
}

/// What one workspace can use.
#[derive(Debug)]
struct Offer {
    providers: Vec<Arc<Provider>>,
    models: Vec<Model>,
    by_name: Map<Id, Model>,
    /// This catalog with one more connection.
    connected: [OnceLock<Option<Catalog>>; Connection::COUNT],
}

/// What is the same for every workspace.
#[derive(Debug)]
pub(crate) struct Shared {
    pub(crate) built_in: Arc<Provider>,
    pub(crate) defaults: Defaults,
    pub(crate) prices: PriceList,
    pub(crate) video_rates: Option<VideoRates>,
    pub(crate) debits_credits: bool,
    /// The connections that workspaces may make.
    pub(crate) enabled: Vec<Connection>,
    /// Hidden, because people put the key itself in `apiKeyEnv`.
    pub(crate) key_variables: Secret<Set<String>>,
    /// Set last, as only a whole catalog can be checked.
    pub(crate) warnings: OnceLock<Vec<Diagnostic>>,
}

impl Catalog {
    pub(crate) fn new(
        shared: Arc<Shared>,
        providers: Vec<Arc<Provider>>,
        models: Vec<Model>,
        by_name: Map<Id, Model>,
    ) -> Self {
        let offer = Offer { providers, models, by_name, connected: Default::default() };
        Self { shared, offer: Arc::new(offer) }
    }

    /// The release that it follows.
    #[inline]
    pub fn release(&self) -> Release {
        self.shared.defaults.release
    }

    /// What loads, but is unlikely to be what the operator meant, the settings' warnings included.
    /// Log these at start-up.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.shared.warnings.get().map_or(&[], Vec::as_slice)
    }

    /// The model with this id or alias.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Model> {
        self.offer.by_name.get(name)
    }

    /// The id that `name` is an alias of, or else `name` itself.
    pub fn canonical_id<'a>(&'a self, name: &'a str) -> &'a str {
        self.get(name).map_or(name, |model| model.id())
    }

    /// The models, in the order of their [`providers`](Self::providers) and then as written.
    pub fn models(&self) -> &[Model] {
        &self.offer.models
    }

    /// The built-in provider, the registry's in their written order, those of a workspace's
    /// connections, and last any managed gateway.
    pub fn providers(&self) -> impl Iterator<Item = &Provider> {
        self.offer.providers.iter().map(AsRef::as_ref)
    }

    /// The provider that a workspace's allowlist must permit for `name`.
    ///
    /// It is the one that the TypeScript worker would call: a `codex/` model always needs the
    /// subscription, and an unknown model goes to the built-in provider.
    pub fn routed_provider_id(&self, name: &str) -> &str {
        let (id, connections) =
            (self.canonical_id(name), self.shared.defaults.features().connections);
        match connections.iter().find(|connection| id.starts_with(connection.model_prefix())) {
            Some(connection) => connection.provider_id(),
            None => self.get(name).map_or(&*self.shared.built_in, Model::provider).id(),
        }
    }

    /// Every price in force: built-in ones, under the registry's, under the overrides.
    pub fn prices(&self) -> &PriceList {
        &self.shared.prices
    }

    /// What a second of generated video costs. Release 0.6.9 makes none.
    pub fn video_rates(&self) -> Option<VideoRates> {
        self.shared.video_rates
    }

    /// Whether the deployment debits credits for a model call.
    #[inline]
    pub fn debits_credits(&self) -> bool {
        self.shared.debits_credits
    }

    /// The limits of a model that declares none.
    pub fn default_context(&self) -> ContextLimits {
        self.shared.defaults.context(DeclaredLimits::default())
    }

    /// Whether a registry provider takes its key from the variable `name`.
    pub fn reads_key_from(&self, name: &str) -> bool {
        self.shared.key_variables.expose().contains(name)
    }

    /// This catalog as a workspace with `connection` sees it. A connection that the release lacks
    /// adds nothing.
    #[inline]
    pub fn with(&self, connection: Connection) -> &Self {
        self.offer.connected[connection as usize]
            .get_or_init(|| self.connect(connection))
            .as_ref()
            .unwrap_or(self)
    }

    /// Whether `connection` would add its provider, which the registry may have declared already.
    pub(crate) fn can_connect(&self, connection: Connection) -> bool {
        self.shared.defaults.features().connections.contains(&connection)
            && self.providers().all(|provider| provider.id() != connection.provider_id())
    }

    fn connect(&self, connection: Connection) -> Option<Self> {
        if !self.can_connect(connection) {
            return None;
        }
        let Shared { defaults, prices, .. } = &*self.shared;
        let (provider, declarations) = connections::declare(connection, defaults);
        let mut providers = self.offer.providers.clone();
        providers.insert(providers.partition_point(|it| !comes_last(it)), provider);

        let (mut models, mut by_name) = (self.offer.models.clone(), self.offer.by_name.clone());
        for declaration in declarations {
            // A model of the registry keeps its name, and a built-in one gives way.
            if let Some(holder) = self.get(&declaration.id) {
                if !holder.provider().is_built_in() {
                    continue;
                }
                models.retain(|model| model.id() != holder.id());
            }
            let model = Model::new(declaration, defaults, prices);
            by_name.insert(model.id().clone(), model.clone());
            models.insert(models.partition_point(|it| !comes_last(it.provider())), model);
        }
        Some(Self::new(Arc::clone(&self.shared), providers, models, by_name))
    }

    /// The later release that has the connection whose prefix `model` starts with, if this one lacks it.
    pub fn later_release_with(&self, model: &str) -> Option<Release> {
        let has_it = |release: &Release| {
            release::features(*release)
                .connections
                .iter()
                .any(|it| model.starts_with(it.model_prefix()))
        };
        Release::ALL.iter().copied().find(has_it).filter(|first| !self.release().includes(*first))
    }

    /// This catalog as a workspace with a ChatGPT subscription sees it, with the `codex/` models.
    pub fn with_codex(&self) -> &Self {
        self.with(Connection::Codex)
    }

    /// The catalog that turns are checked against: [`with`](Self::with) every connection that the
    /// deployment lets workspaces make.
    #[inline]
    pub fn for_turns(&self) -> &Self {
        self.shared.enabled.iter().fold(self, |catalog, &connection| catalog.with(connection))
    }
}

fn comes_last(provider: &Provider) -> bool {
    provider.kind() == ProviderKind::ManagedGateway
}
