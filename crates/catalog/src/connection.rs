use opengeni_settings::Settings;
use opengeni_settings::names::*;

/// An account that a workspace connects, and whose models it then sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connection {
    /// A ChatGPT subscription, with the `codex/` models.
    Codex,
    /// A SuperGrok subscription, with the `supergrok/` models. Release 0.6.9 has none.
    SuperGrok,
    /// The workspace's own key for Vercel's AI Gateway, with the `workspace-gateway/` models.
    /// Release 0.6.9 has none.
    WorkspaceGateway,
}

impl Connection {
    pub(crate) const COUNT: usize = 3;

    /// The id of its provider.
    pub const fn provider_id(self) -> &'static str {
        match self {
            Self::Codex => "codex-subscription",
            Self::SuperGrok => "supergrok-subscription",
            Self::WorkspaceGateway => "workspace-gateway",
        }
    }

    /// What the ids of its models start with.
    pub const fn model_prefix(self) -> &'static str {
        match self {
            Self::Codex => "codex/",
            Self::SuperGrok => "supergrok/",
            Self::WorkspaceGateway => "workspace-gateway/",
        }
    }

    /// The model for live voice that a subscription has. The gateway's are [`RealtimeModel`](crate::RealtimeModel)s.
    pub const fn realtime_model_id(self) -> Option<&'static str> {
        match self {
            Self::Codex => Some("gpt-live-1-boulder-alpha"),
            Self::SuperGrok => Some("supergrok/grok-voice-think-fast-2.0"),
            Self::WorkspaceGateway => None,
        }
    }

    /// The switch that lets workspaces connect it. The gateway needs none.
    pub(crate) const fn switch(self) -> Option<&'static str> {
        match self {
            Self::Codex => Some(OPENGENI_CODEX_SUBSCRIPTION_ENABLED),
            Self::SuperGrok => Some(OPENGENI_SUPERGROK_SUBSCRIPTION_ENABLED),
            Self::WorkspaceGateway => None,
        }
    }

    pub(crate) fn is_enabled(self, settings: &Settings) -> bool {
        match self {
            Self::Codex => settings.codex.subscription_enabled,
            Self::SuperGrok => settings.supergrok.subscription_enabled,
            Self::WorkspaceGateway => true,
        }
    }
}
