use crate::{Connection, ProviderKind};

/// The gateway's name for each model, and its label.
const MODELS: [(&str, &str); 3] = [
    ("openai/gpt-realtime-2.1", "GPT Realtime 2.1"),
    ("openai/gpt-realtime-mini", "GPT Realtime Mini"),
    ("xai/grok-voice-think-fast-2.0", "Grok Voice Think Fast 2.0"),
];

const PROVIDERS: [(&str, ProviderKind); 2] = [
    (super::gateway::MANAGED_ID, ProviderKind::ManagedGateway),
    (Connection::WorkspaceGateway.provider_id(), ProviderKind::WorkspaceGateway),
];

/// A model for live voice that OpenGeni reaches through Vercel's AI Gateway, from release 0.18.0
/// on. It runs no turn, so it is in no catalog.
///
/// ```
/// use opengeni_catalog::{ProviderKind, RealtimeModel};
///
/// let model = RealtimeModel::named("opengeni-gateway/openai/gpt-realtime-mini").unwrap();
/// assert_eq!((model.provider_kind, model.upstream_id), (ProviderKind::ManagedGateway, "openai/gpt-realtime-mini"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RealtimeModel {
    /// The provider. The model's id is this, a slash and its upstream id.
    pub provider_id: &'static str,
    /// Whether the gateway runs on the deployment's key or on the workspace's.
    pub provider_kind: ProviderKind,
    /// The gateway's name for the model.
    pub upstream_id: &'static str,
    /// The name that people see.
    pub label: &'static str,
}

impl RealtimeModel {
    /// Each model, on the deployment's key and then on a workspace's.
    pub fn all() -> impl Iterator<Item = Self> {
        PROVIDERS.into_iter().flat_map(|(provider_id, provider_kind)| {
            MODELS.map(|(upstream_id, label)| Self {
                provider_id,
                provider_kind,
                upstream_id,
                label,
            })
        })
    }

    /// The model with this id.
    pub fn named(id: &str) -> Option<Self> {
        Self::all().find(|model| id.split_once('/') == Some((model.provider_id, model.upstream_id)))
    }
}
