//! Who turns speech into text.

use opengeni_input::{Diagnostic, Keyword, Reading, Secret, Set, UrlText, js};

use crate::formats::entries;
use crate::{BuiltInProvider, Settings, VoiceInput, codes};

const OPENAI_BASE_URL: &str = "https://api.openai.com/v1";
const AZURE_API_VERSION: &str = "2025-04-01-preview";

opengeni_input::keywords! {
    /// The name of a [`VoiceProvider`].
    pub enum VoiceProviderId {
        /// OpenAI.
        OpenAi = "openai",
        /// Azure OpenAI.
        Azure = "azure-openai",
        /// A workspace's ChatGPT subscription.
        Codex = "codex-subscription",
        /// A workspace's SuperGrok subscription.
        SuperGrok = "supergrok-subscription",
    }
}

/// A service that can transcribe, with what a call to it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VoiceProvider {
    /// OpenAI, or a proxy for it.
    OpenAi {
        /// The key.
        api_key: Secret,
        /// The API's base, with no `/` at its end.
        base_url: UrlText,
        /// The model.
        model: String,
    },
    /// Azure OpenAI. It has a key, a token or both.
    Azure {
        /// The resource's address, with no `/` at its end.
        endpoint: UrlText,
        /// The deployment.
        deployment: String,
        /// The `api-version` to ask for.
        api_version: String,
        /// The resource's key.
        api_key: Option<Secret>,
        /// A bearer token from Azure AD.
        ad_token: Option<Secret>,
    },
    /// The ChatGPT subscription of a workspace that has one.
    Codex,
    /// The SuperGrok subscription of a workspace that has one.
    SuperGrok,
}

impl VoiceProvider {
    /// Its name.
    pub const fn id(&self) -> VoiceProviderId {
        match self {
            Self::OpenAi { .. } => VoiceProviderId::OpenAi,
            Self::Azure { .. } => VoiceProviderId::Azure,
            Self::Codex => VoiceProviderId::Codex,
            Self::SuperGrok => VoiceProviderId::SuperGrok,
        }
    }

    /// Whether it runs on a workspace's subscription, and not on the deployment's own account.
    pub const fn is_subscription(&self) -> bool {
        matches!(self, Self::Codex | Self::SuperGrok)
    }
}

impl Settings {
    /// The providers that can transcribe, best first. A release without voice input has none.
    ///
    /// ```
    /// use opengeni_settings::{Env, Settings, VoiceProviderId};
    ///
    /// let env = [("OPENGENI_CONFIG_RELEASE", "0.18.0"), ("OPENAI_API_KEY", "sk-1")];
    /// let providers = Settings::load(&Env::from_iter(env))?.voice_providers();
    /// assert_eq!(providers[0].id(), VoiceProviderId::OpenAi);
    /// # Ok::<(), opengeni_settings::Report>(())
    /// ```
    pub fn voice_providers(&self) -> Vec<VoiceProvider> {
        if !VoiceInput::OPENGENI_VOICE_INPUT_PROVIDER_ORDER.is_in(self.release) {
            return Vec::new();
        }
        let provider = |id: &VoiceProviderId| match id {
            VoiceProviderId::OpenAi => self.openai_voice(),
            VoiceProviderId::Azure => self.azure_voice(),
            VoiceProviderId::Codex => {
                self.codex.subscription_enabled.then_some(VoiceProvider::Codex)
            }
            VoiceProviderId::SuperGrok => {
                self.supergrok.subscription_enabled.then_some(VoiceProvider::SuperGrok)
            }
        };
        self.voice_input.provider_order.iter().filter_map(provider).collect()
    }

    fn openai_voice(&self) -> Option<VoiceProvider> {
        let Self { voice_input: voice, models, .. } = self;
        // A key that is left over from before a move to Azure is not used by itself.
        let is_meant = models.provider == BuiltInProvider::OpenAi
            || voice.openai_api_key.is_some()
            || voice.openai_base_url.is_some();
        if !voice.openai_enabled || !is_meant {
            return None;
        }
        let base_url = voice.openai_base_url.as_ref().or(models.openai_base_url.as_ref());
        Some(VoiceProvider::OpenAi {
            api_key: usable(voice.openai_api_key.as_ref().or(models.openai_api_key.as_ref()))?,
            base_url: base_url
                .map_or(OPENAI_BASE_URL, UrlText::expose)
                .trim_end_matches('/')
                .into(),
            model: voice.openai_model.clone(),
        })
    }

    fn azure_voice(&self) -> Option<VoiceProvider> {
        let Self { voice_input: voice, models, azure, .. } = self;
        let is_meant = models.provider == BuiltInProvider::Azure
            || voice.azure_endpoint.is_some()
            || voice.azure_deployment.is_some()
            || voice.azure_api_key.is_some()
            || voice.azure_ad_token.is_some();
        let endpoint = voice.azure_endpoint.as_ref().or(azure.endpoint.as_ref())?;
        let endpoint = endpoint.expose().trim_end_matches('/');
        let api_key = usable(voice.azure_api_key.as_ref().or(azure.api_key.as_ref()));
        let ad_token = usable(voice.azure_ad_token.as_ref().or(azure.ad_token.as_ref()));
        let has_credential = api_key.is_some() || ad_token.is_some();
        if !voice.azure_enabled || !is_meant || endpoint.is_empty() || !has_credential {
            return None;
        }
        let api_version = voice.azure_api_version.as_deref().or(azure.api_version.as_deref());
        Some(VoiceProvider::Azure {
            endpoint: endpoint.into(),
            deployment: voice.azure_deployment.as_ref().or(azure.deployment.as_ref())?.clone(),
            api_version: api_version.unwrap_or(AZURE_API_VERSION).to_owned(),
            api_key,
            ad_token,
        })
    }
}

/// The secret, unless OpenGeni takes it for an example file's placeholder.
fn usable(secret: Option<&Secret>) -> Option<Secret> {
    let text = js::trim(secret?.expose()).to_lowercase();
    let is_placeholder = matches!(text.as_str(), "changeme" | "replace-me" | "xxx")
        || text.starts_with("your-")
        || text.starts_with("your_");
    secret.filter(|_| !is_placeholder).cloned()
}

/// OpenGeni skips an entry that it does not know, or has seen.
pub(crate) fn read_order(text: &str) -> Reading<Vec<VoiceProviderId>> {
    let ids = || entries(text).map(VoiceProviderId::from_word);
    let order = Reading::of(ids().flatten().collect::<Set<_>>().into_iter().collect());
    let Some(index) = ids().position(|id| id.is_err()) else { return order };
    let warning = Diagnostic::new(&codes::UNKNOWN_ENTRY, [], "is no provider, so it is skipped");
    let hint = format!("make it one of: {}", VoiceProviderId::WORDS.join(", "));
    order.with(warning.at(format!("/{index}")).with_hint(hint))
}
