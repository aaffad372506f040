//! The models that OpenGeni offers through Vercel's AI Gateway, on the deployment's key or a workspace's.

use std::sync::Arc;

use opengeni_contracts::{Capability, Id, Latency, Modality, WireApi};
use opengeni_input::Secret;

use crate::declaration::Declaration;
pub use crate::declaration::GatewayRoute;
use crate::defaults::Defaults;
use crate::gpt::{IMPLICIT_CACHING, offered};
use crate::{Connection, Provider, ProviderKind};

/// The id of the provider that runs on the deployment's key.
pub const MANAGED_ID: &str = "opengeni-gateway";
/// The root of the gateway's OpenAI-compatible API.
pub const BASE_URL: &str = "https://ai-gateway.vercel.sh/v1";
/// The root of its API for Vercel's AI SDK.
pub const SDK_BASE_URL: &str = "https://ai-gateway.vercel.sh/v4/ai";
/// The provider domain of the stored connection that holds a workspace's key.
pub const CONNECTION_DOMAIN: &str = "ai-gateway.vercel.sh";
/// The credential role of that connection.
pub const CONNECTION_ROLE: &str = "vercel_ai_gateway";

struct Offer {
    /// On a workspace's key. On the deployment's it has no prefix.
    id: &'static str,
    upstream_id: &'static str,
    label: &'static str,
    short_label: &'static str,
    sees_images: bool,
    file_media_types: &'static [&'static str],
    route: GatewayRoute,
}

static OFFERS: [Offer; 2] = [
    Offer {
        id: "workspace-gateway/deepseek-v4-flash-0731",
        upstream_id: "deepseek/deepseek-v4-flash-0731",
        label: "DeepSeek V4 Flash 0731",
        short_label: "V4 Flash",
        sees_images: false,
        file_media_types: &[],
        route: GatewayRoute { caching: "auto", only: &["baseten", "novita", "deepinfra"] },
    },
    Offer {
        id: "workspace-gateway/kimi-k3",
        upstream_id: "moonshotai/kimi-k3",
        label: "Kimi K3",
        short_label: "Kimi K3",
        sees_images: true,
        file_media_types: &["application/pdf"],
        route: GatewayRoute { caching: "auto", only: &["baseten", "fireworks"] },
    },
];

/// The gateway on the deployment's `key`, or without one on a workspace's.
pub(crate) fn declare(
    key: Option<&Secret>,
    defaults: &Defaults,
) -> (Arc<Provider>, Vec<Declaration>) {
    let workspace = Connection::WorkspaceGateway;
    let (id, kind, label, dropped_prefix) = match key {
        Some(_) => (MANAGED_ID, ProviderKind::ManagedGateway, "OpenGeni", workspace.model_prefix()),
        None => (workspace.provider_id(), ProviderKind::WorkspaceGateway, "Your Gateway", ""),
    };
    let provider = Arc::new(Provider {
        label: Some(label.into()),
        base_url: Some(BASE_URL.into()),
        api_key: key.cloned(),
        ..defaults.provider(Id::from_static(id), kind, WireApi::Responses)
    });
    let declare = |offer: &'static Offer| {
        let mut capabilities = defaults.assumed(true, false);
        capabilities.function_calling = Capability::SUPPORTED;
        capabilities.input_modalities.extend(offer.sees_images.then_some(Modality::Image));
        capabilities.input_file_media_types =
            Some(offer.file_media_types.iter().map(|&it| it.into()).collect());
        capabilities.transports.sse = Capability::SUPPORTED;
        capabilities.prompt_caching = Some(IMPLICIT_CACHING);
        capabilities.latency_modes = vec![offered(Latency::Standard)];
        Declaration {
            id: Id::from_static(&offer.id[dropped_prefix.len()..]),
            upstream_id: Id::from_static(offer.upstream_id),
            aliases: Vec::new(),
            label: Some(offer.label.into()),
            short_label: Some(offer.short_label.into()),
            provider: Arc::clone(&provider),
            capabilities: defaults.share(capabilities),
            limits: defaults.limits(1_000_000, 900_000, 850_000),
            route: Some(&offer.route),
        }
    };
    let models = OFFERS.iter().map(declare).collect();
    (provider, models)
}
