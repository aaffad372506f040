//! Whose credential a model call uses, and who pays for it.

use opengeni_input::codes::WRONG_TYPE;
use opengeni_input::json::{Keys, Node, Read};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

/// Where the credential for a model call comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CredentialSource {
    /// The deployment's API key.
    DeploymentApiKey,
    /// The deployment's Azure AD token.
    DeploymentAzureAd,
    /// The workspace's ChatGPT subscription.
    CodexSubscription,
    /// An API key that the workspace connected.
    WorkspaceApiKey,
    /// Nowhere: the provider takes none.
    Anonymous,
    /// The workspace's SuperGrok subscription.
    XaiSubscription,
}

const SUBSCRIPTION: &str = "connected_subscription";

impl CredentialSource {
    const ALL: [Self; 6] = [
        Self::DeploymentApiKey,
        Self::DeploymentAzureAd,
        Self::CodexSubscription,
        Self::WorkspaceApiKey,
        Self::Anonymous,
        Self::XaiSubscription,
    ];

    /// The wire form's `kind`.
    pub const fn kind(self) -> &'static str {
        match self {
            Self::DeploymentApiKey | Self::DeploymentAzureAd | Self::Anonymous => "deployment",
            Self::CodexSubscription | Self::XaiSubscription => SUBSCRIPTION,
            Self::WorkspaceApiKey => "workspace_connection",
        }
    }

    /// The wire form's `mechanism`, or for a subscription its `provider`.
    pub const fn mechanism(self) -> &'static str {
        match self {
            Self::DeploymentApiKey | Self::WorkspaceApiKey => "api_key",
            Self::DeploymentAzureAd => "azure_ad_bearer",
            Self::CodexSubscription => "codex",
            Self::Anonymous => "none",
            Self::XaiSubscription => "xai",
        }
    }

    /// The key under which the wire form has the [`mechanism`](Self::mechanism).
    fn mechanism_key(self) -> &'static str {
        if self.kind() == SUBSCRIPTION { "provider" } else { "mechanism" }
    }

    pub(crate) fn read(node: Node<'_>) -> Read<Self> {
        let entries = node.entries()?;
        let has = |key, word| entries.get(key).and_then(|value| value.as_text()) == Some(word);
        let fits = |source: &Self| {
            entries.len() == 2
                && has("kind", source.kind())
                && has(source.mechanism_key(), source.mechanism())
        };
        let source = Self::ALL.into_iter().find(fits);
        source.ok_or_else(|| node.refuse(&WRONG_TYPE, "must be a known kind of credential"))
    }
}

/// These bytes are in every stored policy and every digest.
impl Serialize for CredentialSource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("CredentialSource", 2)?;
        object.serialize_field("kind", self.kind())?;
        object.serialize_field(self.mechanism_key(), self.mechanism())?;
        object.end()
    }
}

/// Who pays for a model call, and whether OpenGeni counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BillingAttribution {
    /// Whom the provider bills.
    pub upstream_payer: UpstreamPayer,
    /// Whether OpenGeni counts it.
    pub metering: Metering,
}

impl BillingAttribution {
    pub(crate) fn read(node: Node<'_>) -> Read<Self> {
        let object = node.object(Keys::new(&["upstreamPayer", "metering"]).closed())?;
        let upstream_payer = object.required("upstreamPayer", Node::word);
        let metering = object.required("metering", Node::word);
        Ok(Self { upstream_payer: upstream_payer?, metering: metering? })
    }
}

opengeni_input::deserialize_with_reader! {
    BillingAttribution => BillingAttribution::read,
    CredentialSource => CredentialSource::read,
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
