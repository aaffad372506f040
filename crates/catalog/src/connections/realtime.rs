use crate::{Connection, ProviderKind};

const UPSTREAM_IDS: [&str; 3] =
    ["openai/gpt-realtime-2.1", "openai/gpt-realtime-mini", "xai/grok-voice-think-fast-2.0"];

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
    /// Whether the gateway runs on the deployment's key or on the workspace's.
    pub provider_kind: ProviderKind,
    /// The gateway's name for the model.
    pub upstream_id: &'static str,
}

impl RealtimeModel {
    /// The model with this id, which starts with `opengeni-gateway/` or `workspace-gateway/`.
    pub fn named(id: &str) -> Option<Self> {
        let (provider, name) = id.split_once('/')?;
        let kinds = [
            (super::gateway::MANAGED_ID, ProviderKind::ManagedGateway),
            (Connection::WorkspaceGateway.provider_id(), ProviderKind::WorkspaceGateway),
        ];
        let (_, provider_kind) = kinds.into_iter().find(|(id, _)| *id == provider)?;
        Some(Self { provider_kind, upstream_id: UPSTREAM_IDS.into_iter().find(|id| *id == name)? })
    }
}
