//! Whose credential a model call uses, and who pays for it.

use serde::{Deserialize, Serialize};

use crate::InvalidValue;

/// Where the credential for a model call comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "CredentialWire", try_from = "CredentialWire")]
pub enum CredentialSource {
    /// The deployment's API key.
    DeploymentApiKey,
    /// The deployment's Azure AD token.
    DeploymentAzureAd,
    /// The workspace's ChatGPT subscription.
    CodexSubscription,
    /// An API key that the workspace connected.
    WorkspaceApiKey,
}

impl CredentialSource {
    const ALL: [Self; 4] = [
        Self::DeploymentApiKey,
        Self::DeploymentAzureAd,
        Self::CodexSubscription,
        Self::WorkspaceApiKey,
    ];

    /// The wire form's `kind`.
    pub const fn kind(self) -> &'static str {
        match self {
            Self::DeploymentApiKey | Self::DeploymentAzureAd => "deployment",
            Self::CodexSubscription => "connected_subscription",
            Self::WorkspaceApiKey => "workspace_connection",
        }
    }

    /// The wire form's `mechanism`, or for a subscription its `provider`.
    pub const fn mechanism(self) -> &'static str {
        match self {
            Self::DeploymentApiKey | Self::WorkspaceApiKey => "api_key",
            Self::DeploymentAzureAd => "azure_ad_bearer",
            Self::CodexSubscription => "codex",
        }
    }
}

type Word = std::borrow::Cow<'static, str>;

/// Hashed into a model's digest as it serialises, so the fields stand in alphabetical order.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CredentialWire {
    kind: Word,
    #[serde(skip_serializing_if = "Option::is_none")]
    mechanism: Option<Word>,
    #[serde(skip_serializing_if = "Option::is_none")]
    provider: Option<Word>,
}

impl From<CredentialSource> for CredentialWire {
    fn from(source: CredentialSource) -> Self {
        let (kind, detail) = (source.kind().into(), Some(source.mechanism().into()));
        match source {
            CredentialSource::CodexSubscription => Self { kind, mechanism: None, provider: detail },
            _ => Self { kind, mechanism: detail, provider: None },
        }
    }
}

impl TryFrom<CredentialWire> for CredentialSource {
    type Error = InvalidValue;

    fn try_from(wire: CredentialWire) -> Result<Self, InvalidValue> {
        let known = Self::ALL.into_iter().find(|&source| CredentialWire::from(source) == wire);
        known.ok_or(InvalidValue("must be a known kind of credential"))
    }
}

/// Who pays for a model call, and whether OpenGeni counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BillingAttribution {
    /// Whom the provider bills.
    pub upstream_payer: UpstreamPayer,
    /// Whether OpenGeni counts it.
    pub metering: Metering,
}

opengeni_input::keywords! {
    /// Whom a model's provider bills.
    pub enum UpstreamPayer {
        /// The operator.
        Deployment = "deployment",
        /// The workspace, on its own key.
        Workspace = "workspace",
        /// The holder of a connected subscription.
        ConnectedSubscription = "connected_subscription",
    }

    /// Whether a call counts towards OpenGeni's credits and caps.
    pub enum Metering {
        /// It does.
        OpenGeniCredits = "opengeni_credits",
        /// It is paid for elsewhere.
        External = "external",
    }
}
