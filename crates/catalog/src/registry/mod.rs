//! Reads `OPENGENI_MODEL_PROVIDERS_JSON`.

mod model;
mod provider;
#[cfg(feature = "schema")]
pub(crate) mod schema;

use std::sync::Arc;

use opengeni_contracts::{Id, registry};
use opengeni_input::json::{Node, Read};
use opengeni_input::{Env, Map, Set};
use opengeni_pricing::PriceList;

pub use provider::CREDENTIAL_KEYS;

use crate::Provider;
use crate::declaration::Declaration;
use crate::defaults::Defaults;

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
            providers: Vec::new(),
            declarations: Vec::new(),
            names: Map::default(),
            prices: PriceList::built_in(defaults.release),
            key_variables: Set::default(),
        }
    }

    pub(crate) fn read(&mut self, list: Node<'_>) -> Read<()> {
        list.list(|node| self.read_entry(node)).map(drop)
    }

    fn read_entry(&mut self, node: Node<'_>) -> Read<()> {
        let object = registry::provider(node)?;
        let provider = self.read_provider(node, &object).map(Arc::new);
        self.providers.extend(provider.clone());
        object.required("models", |list| {
            list.ensure(list.items()?.next().is_some(), "must not be empty")?;
            for node in list.items()? {
                let declaration =
                    self.read_model(node, provider.as_ref().map_err(|reported| *reported));
                self.declarations.extend(declaration);
            }
            Ok(())
        })
    }
}
