//! What may be shown of a workload's models.

use opengeni_config::Secret;
use opengeni_config::catalog::{Model, PriceList, Provider, ProviderKind};
use opengeni_config::settings::Variable;
use opengeni_config::settings::names::*;

use crate::workload::Workload;

impl Workload {
    /// One of a model's ids or labels, or a mask if it is text from a Secret or may hold one.
    ///
    /// A registry's ids and aliases are shown wherever it is kept, since no report on it could do
    /// without them and the API lists them to every client. Its upstream ids are not among them.
    pub fn show_name<'a>(&self, model: &Model, name: &'a str) -> &'a str {
        let provider = model.provider();
        let is_masked = if provider.is_built_in() {
            let is_default = *model.id() == *self.config().settings().models.default_model;
            let list =
                if is_default { OPENGENI_OPENAI_MODEL } else { OPENGENI_OPENAI_ALLOWED_MODELS };
            let is_public = || PriceList::built_in(model.release()).get(model.id()).is_some();
            model.id().contains('=') || (self.masks(list) && !is_public())
        } else {
            let is_id = model.names().chain([provider.id()]).any(|id| id == name);
            !is_id && self.masks_registry_of(provider)
        };
        if is_masked { Secret::MASK } else { name }
    }

    /// The ids of its models that [`show_name`](Self::show_name) masks.
    pub fn masked_ids(&self) -> Vec<&str> {
        let models = self.config().catalog().models().iter();
        let masked = models.filter(|model| model.id() != self.show_name(model, model.id()));
        masked.map(|model| model.id().as_str()).collect()
    }

    /// A provider's base URL without its secrets, if it has one.
    pub fn show_base_url(&self, provider: &Provider) -> Option<String> {
        let url = provider.base_url()?;
        let is_masked = if provider.is_built_in() {
            [
                OPENGENI_OPENAI_BASE_URL,
                OPENGENI_AZURE_OPENAI_BASE_URL,
                OPENGENI_AZURE_OPENAI_ENDPOINT,
            ]
            .into_iter()
            .any(|variable| self.masks(variable))
        } else {
            self.masks_registry_of(provider)
        };
        Some(if is_masked { Secret::MASK.to_owned() } else { url.redacted() })
    }

    /// Whether a provider is from a registry whose text must not be shown.
    pub fn masks_registry_of(&self, provider: &Provider) -> bool {
        let may_be_declared = match provider.kind() {
            ProviderKind::ApiKey | ProviderKind::Anonymous | ProviderKind::CodexSubscription => {
                true
            }
            ProviderKind::XaiSubscription
            | ProviderKind::ManagedGateway
            | ProviderKind::WorkspaceGateway => false,
        };
        may_be_declared && self.masks(OPENGENI_MODEL_PROVIDERS_JSON)
    }

    fn masks(&self, variable: &'static str) -> bool {
        self.is_masked(Variable::name_in(variable, self.env()))
    }
}
