use opengeni_contracts::ProductAccessMode;
use opengeni_input::{Map, Secret, UrlText};

use self::names::*;
use crate::declare::sections;
use crate::formats::Word;
use crate::loader::Loader;
use crate::rules::when;
use crate::{EncryptionKey, OAuthClient, SocialNetwork, SocialOAuthClient};

sections! {
    /// Who may call the API, and the deployment's own keys.
    pub struct Access {
        /// How callers are identified.
        #[strands(ACCOUNTS)]
        OPENGENI_PRODUCT_ACCESS_MODE => mode: ProductAccessMode as Word<ProductAccessMode> = "local",
        /// Whether every request must carry the access key.
        OPENGENI_AUTH_REQUIRED => auth_required: bool = "false",
        /// The key that the whole deployment shares.
        OPENGENI_ACCESS_KEY => key: Option<Secret> {ACCESS_KEY},
        /// Whether health checks pass without the key.
        OPENGENI_AUTH_ALLOW_HEALTH => allow_health: bool = "true",
        /// Whether metrics can be read without the key.
        OPENGENI_AUTH_ALLOW_METRICS => allow_metrics: bool = "false",
        /// Signs delegated access tokens, and any other token that has no secret of its own.
        #[strands(MACHINES)]
        OPENGENI_DELEGATION_SECRET => delegation_secret: Option<Secret> {SIGNING_SECRET},
        /// Encrypts the variables that workspaces store: 32 bytes in base64.
        #[strands(ENCRYPTED_DATA)]
        OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY => encryption_key: Option<EncryptionKey> {AES_KEY},
        /// Whether organisations may take over access decisions from workspaces. It cannot be undone.
        #[since(V0_18_0)]
        #[strands(TENANCY)]
        OPENGENI_ORGANIZATION_TENANCY_CANONICAL_ACTIVATION_ENABLED => organization_tenancy_enabled: bool = "false",
    } checked by check

    /// Sign-up and sign-in, for the managed access mode.
    pub struct Accounts {
        /// Signs browser sessions.
        OPENGENI_BETTER_AUTH_SECRET => secret: Option<Secret> {SIGNING_SECRET},
        /// Further hosts on which sign-in is served, between commas.
        OPENGENI_BETTER_AUTH_ALLOWED_HOSTS => allowed_hosts: String {HOSTS},
        /// The domain of the session cookie, to share it between subdomains.
        OPENGENI_BETTER_AUTH_COOKIE_DOMAIN => cookie_domain: Option<String> {COOKIE_DOMAIN},
        /// Further origins that may start a sign-in, between commas.
        OPENGENI_BETTER_AUTH_TRUSTED_ORIGINS => trusted_origins: String {ORIGINS},
        /// The Resend key with which account emails are sent.
        OPENGENI_RESEND_API_KEY => resend_api_key: Option<Secret> {TOKEN},
        /// The sender of those emails.
        OPENGENI_EMAIL_FROM => email_from: String {SENDER} = "OpenGeni <auth@mail.opengeni.ai>",
    }

    /// Connections from workspaces to other services.
    pub struct Integrations {
        /// Whether workspaces may make them.
        OPENGENI_INTEGRATIONS_ENABLED => enabled: bool {STORES_CREDENTIALS} = "false",
        /// Signs the state of an OAuth flow.
        OPENGENI_INTEGRATIONS_STATE_SECRET => state_secret: Option<Secret> {TRIMMED_SIGNING_SECRET},
        /// Whether a connection may reach a private network address.
        OPENGENI_INTEGRATIONS_ALLOW_PRIVATE_NETWORK_TARGETS => allow_private_network_targets: bool = "false",
        /// OAuth clients that were registered by hand, by issuer.
        OPENGENI_INTEGRATIONS_OAUTH_CLIENTS_JSON => oauth_clients: Map<UrlText, OAuthClient> = "{}",
        /// OAuth clients for social networks, under the keys `x` and `reddit`.
        #[since(V0_18_0)]
        OPENGENI_SOCIAL_OAUTH_CLIENTS_JSON => social_oauth_clients: Map<SocialNetwork, SocialOAuthClient> = "{}",
    }

    /// The GitHub App through which agents reach repositories.
    pub struct GithubApp {
        /// The address to which GitHub returns while the app is being created.
        OPENGENI_GITHUB_APP_MANIFEST_BASE_URL => manifest_base_url: Option<UrlText> {SITE},
        /// Signs the state of that creation.
        OPENGENI_GITHUB_APP_MANIFEST_STATE_SECRET => manifest_state_secret: Option<Secret> {SIGNING_SECRET},
        /// The app's numeric id.
        #[strands(GITHUB_INSTALLATIONS)]
        OPENGENI_GITHUB_APP_ID => id: Option<String> {GITHUB_APP_ID},
        /// Its OAuth client id.
        OPENGENI_GITHUB_CLIENT_ID => client_id: Option<String> {NAME},
        /// Its OAuth client secret.
        OPENGENI_GITHUB_CLIENT_SECRET => client_secret: Option<Secret> {SECRET},
        /// Its name in URLs.
        OPENGENI_GITHUB_APP_SLUG => slug: Option<String> {GITHUB_SLUG},
        /// Verifies its webhooks.
        OPENGENI_GITHUB_WEBHOOK_SECRET => webhook_secret: Option<Secret> {ANY},
        /// Its private key, in PEM.
        OPENGENI_GITHUB_APP_PRIVATE_KEY => private_key: Option<Secret> {RSA_KEY},
    }
}

impl Access {
    fn check(&self, loader: &mut Loader<'_>) {
        if self.auth_required {
            let otherwise = "turn OPENGENI_AUTH_REQUIRED off if nobody else can reach the API";
            when(OPENGENI_AUTH_REQUIRED, "is on", otherwise)
                .require(&[OPENGENI_ACCESS_KEY], loader);
        }
    }
}
