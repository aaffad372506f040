//! A model as the registry, the settings or OpenGeni itself declares it.

use std::borrow::Cow;
use std::sync::Arc;

use opengeni_contracts::{Capabilities, Id};
use serde::Serialize;

use crate::{DeclaredLimits, Provider};

/// A model before the deployment's limits and prices are applied to it.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub(crate) id: Id,
    pub(crate) upstream_id: Id,
    pub(crate) aliases: Vec<Id>,
    pub(crate) label: Option<Cow<'static, str>>,
    pub(crate) short_label: Option<Cow<'static, str>>,
    pub(crate) provider: Arc<Provider>,
    pub(crate) capabilities: Arc<Capabilities>,
    pub(crate) limits: DeclaredLimits,
    pub(crate) route: Option<&'static GatewayRoute>,
}

/// How the gateway is to route a model's calls. A request's body has these two keys in
/// `providerOptions.gateway`, and the same list again as `order`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GatewayRoute {
    /// How the gateway is to cache prompts.
    pub caching: &'static str,
    /// The providers that may serve the model, in order of preference.
    pub only: &'static [&'static str],
}
