//! The models that a ChatGPT or SuperGrok subscription adds.

use std::sync::Arc;

use opengeni_contracts::{
    Capabilities, Capability, Id, Latency, Modality, ReasoningEffort, WireApi,
};

use crate::declaration::Declaration;
use crate::defaults::Defaults;
use crate::gpt::{self, Family, offered};
use crate::{Connection, DeclaredLimits, Provider, ProviderKind, labels};

const CODEX_MODELS: [&str; 3] = ["codex/gpt-5.6-sol", "codex/gpt-5.6-terra", "codex/gpt-5.6-luna"];
const SUPERGROK_MODELS: [&str; 1] = ["supergrok/grok-4.6"];

pub(super) fn codex(defaults: &Defaults) -> (Arc<Provider>, Vec<Declaration>) {
    let features = defaults.features();
    let mut capabilities = defaults.assumed(true, features.codex_searches_web);
    if features.knows_gpt_5_6 {
        Family::Listed.describe(&mut capabilities);
    }
    let subscription = Subscription {
        connection: Connection::Codex,
        kind: ProviderKind::CodexSubscription,
        label: "Codex (ChatGPT subscription)",
        base_url: "https://chatgpt.com/backend-api",
        capabilities: defaults.share(capabilities),
        limits: gpt::LIMITS,
    };
    subscription.declare(&CODEX_MODELS, defaults)
}

pub(super) fn supergrok(defaults: &Defaults) -> (Arc<Provider>, Vec<Declaration>) {
    use ReasoningEffort::{ExtraHigh, High, Low, Medium};

    let mut capabilities = defaults.assumed(true, true);
    capabilities.input_modalities.push(Modality::Image);
    capabilities.reasoning.efforts = vec![Low, Medium, High, ExtraHigh];
    capabilities.reasoning.default_effort = Some(High);
    capabilities.latency_modes = vec![offered(Latency::Standard), offered(Latency::Fast)];
    capabilities.hosted_tools.x_search = Capability::SUPPORTED;
    capabilities.hosted_tools.image_generation = Some(Capability::SUPPORTED);
    let subscription = Subscription {
        connection: Connection::SuperGrok,
        kind: ProviderKind::XaiSubscription,
        label: "SuperGrok (xAI subscription)",
        base_url: "https://cli-chat-proxy.grok.com/v1",
        capabilities: defaults.share(capabilities),
        limits: defaults.limits(500_000, 475_000, 400_000),
    };
    subscription.declare(&SUPERGROK_MODELS, defaults)
}

/// What all the models of a subscription have in common.
struct Subscription {
    connection: Connection,
    kind: ProviderKind,
    label: &'static str,
    base_url: &'static str,
    capabilities: Arc<Capabilities>,
    limits: DeclaredLimits,
}

impl Subscription {
    fn declare(
        self,
        ids: &[&'static str],
        defaults: &Defaults,
    ) -> (Arc<Provider>, Vec<Declaration>) {
        let provider = Arc::new(Provider {
            label: Some(self.label.into()),
            base_url: Some(self.base_url.into()),
            ..defaults.provider(
                Id::from_static(self.connection.provider_id()),
                self.kind,
                WireApi::Responses,
            )
        });
        let declare = |&id: &&'static str| {
            let slug = id.trim_start_matches(self.connection.model_prefix());
            let makes_labels = defaults.features().makes_labels;
            Declaration {
                id: Id::from_static(id),
                upstream_id: Id::from_static(slug),
                aliases: Vec::new(),
                route: None,
                label: Some(
                    labels::label(slug).filter(|_| makes_labels).map_or(slug.into(), Into::into),
                ),
                short_label: labels::short_label(slug).filter(|_| makes_labels).map(Into::into),
                provider: Arc::clone(&provider),
                capabilities: Arc::clone(&self.capabilities),
                limits: self.limits,
            }
        };
        let models = ids.iter().map(declare).collect();
        (provider, models)
    }
}
