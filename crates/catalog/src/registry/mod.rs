//! Reads `OPENGENI_MODEL_PROVIDERS_JSON`.

mod fields;
mod model;
mod provider;
#[cfg(feature = "schema")]
pub(crate) mod schema;

use std::sync::Arc;

use opengeni_contracts::Id;
use opengeni_input::codes::TOO_LARGE;
use opengeni_input::json::{Keys, Node, Read};
use opengeni_input::{Diagnostic, Env, Map, Set};
use opengeni_pricing::PriceList;

pub(crate) use fields::Fields;
pub use provider::CREDENTIAL_KEYS;

use crate::Provider;
use crate::defaults::Defaults;
use crate::model::Declaration;

/// Every model's digest covers its provider's URL, headers and query, so hashing them takes time
/// in proportion to their product. This much of it takes about a quarter of a second.
const MAX_HASHED_BYTES: usize = 256 << 20;

const MAX_RESERVED_MODELS: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Name {
    Id,
    Alias,
}

/// What has been read so far.
pub(crate) struct Registry<'a> {
    env: &'a Env,
    pub(crate) defaults: &'a Defaults,
    /// `None` if the setting that names it is faulty.
    built_in_provider: Option<&'a Id>,
    built_in_models: &'a Set<Id>,
    provider_ids: Set<Id>,
    hashed_bytes: usize,
    pub(crate) providers: Vec<Arc<Provider>>,
    pub(crate) declarations: Vec<Declaration>,
    /// Includes the names of faulty models, which have no declaration.
    pub(crate) names: Map<Id, Name>,
    pub(crate) prices: PriceList,
    pub(crate) key_variables: Set<String>,
}

impl<'a> Registry<'a> {
    pub(crate) fn new(
        env: &'a Env,
        defaults: &'a Defaults,
        built_in_provider: Option<&'a Id>,
        built_in_models: &'a Set<Id>,
    ) -> Self {
        Self {
            env,
            defaults,
            built_in_provider,
            built_in_models,
            provider_ids: Set::default(),
            hashed_bytes: 0,
            providers: Vec::new(),
            declarations: Vec::new(),
            names: Map::default(),
            prices: PriceList::built_in(defaults.release),
            key_variables: Set::default(),
        }
    }

    pub(crate) fn read(&mut self, list: Node<'_>) -> Read<()> {
        let models = list
            .items()?
            .filter_map(|provider| provider.get("models"))
            .map(Node::count)
            .sum::<usize>();
        // A list of faulty models declares none, so it must not cost the memory of them all.
        let expected = models.min(MAX_RESERVED_MODELS);
        self.declarations.reserve(expected);
        self.names.reserve(2 * expected);
        self.prices.reserve(expected);
        list.list(|node| self.read_entry(node)).map(drop)
    }

    fn read_entry(&mut self, node: Node<'_>) -> Read<()> {
        // These follow from a provider's kind. An operator must not be able to move a bill by setting them.
        let object =
            node.object(Keys::new(provider::KEYS).refusing(&["billing", "credentialSource"]))?;
        let provider = self.read_provider(node, &object).map(Arc::new);
        self.providers.extend(provider.clone());
        object.required("models", |list| {
            let count = list.items()?.count();
            list.ensure(count > 0, "must not be empty")?;
            let provider = provider
                .and_then(|provider| self.count_hashing(list, &provider, count).map(|()| provider));
            for node in list.items()? {
                let declaration =
                    self.read_model(node, provider.as_ref().map_err(|reported| *reported));
                self.declarations.extend(declaration);
            }
            Ok(())
        })
    }

    fn count_hashing(&mut self, list: Node<'_>, provider: &Provider, models: usize) -> Read<()> {
        let bytes =
            self.hashed_bytes.saturating_add(provider.hashed_bytes().saturating_mul(models));
        if bytes <= MAX_HASHED_BYTES {
            self.hashed_bytes = bytes;
            return Ok(());
        }
        Err(list.refuse_with(&TOO_LARGE, |code| {
            let predicate = "would hash more than 256 MiB of URLs, headers and queries, as each model's digest has its provider's";
            Diagnostic::new(code, [], predicate).with_hint("give the provider fewer headers or fewer models")
        }))
    }
}
