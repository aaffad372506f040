use std::time::Duration;

use opengeni_input::{Secret, UrlText, js};

use crate::declare::sections;
use crate::formats::{Millis, Url};
use crate::patterns;

sections! {
    /// The NATS bus, and the logins that keep workspaces' machines apart on it.
    pub struct Nats {
        /// The address that services connect to.
        OPENGENI_NATS_URL => url: Secret {NATS_URL} = "nats://127.0.0.1:4222",
        /// The user of the API and workers. Without a whole login, they connect anonymously.
        OPENGENI_SELFHOSTED_NATS_CONTROL_USER => control_user: Option<String> {CONTROL_LOGIN},
        /// That user's password.
        OPENGENI_SELFHOSTED_NATS_CONTROL_PASSWORD => control_password: Option<Secret> {CONTROL_LOGIN},
        /// The account seed with which machines' logins are signed.
        OPENGENI_SELFHOSTED_NATS_CALLOUT_ACCOUNT_SEED => callout_account_seed: Option<Secret> {ACCOUNT_SEED},
        /// The account that machines join, if it is not `APP`.
        OPENGENI_SELFHOSTED_NATS_CALLOUT_ACCOUNT_NAME => callout_account_name: Option<String> {ANY},
        /// The user that answers NATS's auth callout.
        OPENGENI_SELFHOSTED_NATS_CALLOUT_USER => callout_user: Option<String> {CALLOUT},
        /// That user's password.
        OPENGENI_SELFHOSTED_NATS_CALLOUT_PASSWORD => callout_password: Option<Secret> {CALLOUT},
    }

    /// Machines that their owners enrol as sandboxes.
    pub struct SelfHosted {
        /// Whether machines can be enrolled.
        OPENGENI_SANDBOX_SELFHOSTED_ENABLED => enabled: bool {ENROLMENT} = "false",
        /// Whether a command's output is streamed from machines that support it.
        OPENGENI_AGENT_OP_STREAM_ENABLED => op_stream_enabled: bool = "false";
            from V0_18_0 = "true",
        /// Signs a machine's credential. Without it, the delegation secret does.
        #[strands(MACHINES)]
        OPENGENI_ENROLLMENT_SIGNING_SECRET => enrollment_signing_secret: Option<Secret> {TRIMMED_SIGNING_SECRET},
        /// The address at which machines reach NATS.
        OPENGENI_SELFHOSTED_NATS_URL => nats_url: Option<UrlText> {MACHINES_NATS_URL},
        /// The address at which machines reach the stream relay.
        OPENGENI_SELFHOSTED_RELAY_URL => relay_url: Option<UrlText> {RELAY_URL},
        /// Signs relay tokens. Without it, the secret for stream tokens does.
        OPENGENI_SELFHOSTED_RELAY_TOKEN_SECRET => relay_token_secret: Option<Secret> {TRIMMED_SIGNING_SECRET},
        /// Where the program for machines is downloaded from.
        OPENGENI_AGENT_RELEASES_BASE_URL => releases_base_url: UrlText as Url {RELEASES_URL} = "https://github.com/Cloudgeni-ai/opengeni/releases",
        /// The version of that program on the stable channel.
        #[since(V0_18_0)]
        OPENGENI_AGENT_STABLE_VERSION => stable_version: String [matching(patterns::VERSION)] = "0.1.16",
        /// Its version on the beta channel. Without it, there is no such channel.
        #[since(V0_18_0)]
        OPENGENI_AGENT_BETA_VERSION => beta_version: Option<String> [matching(patterns::VERSION)],
        /// The minisign key with which that program verifies its updates.
        OPENGENI_AGENT_UPDATE_PUBLIC_KEY => update_public_key: Option<String> {ANY},
        /// How long a command may run on a machine. Where 0 is allowed, it is no limit.
        OPENGENI_SANDBOX_SELFHOSTED_EXEC_TIMEOUT_MS => exec_timeout: Duration as Millis = "120000";
            from V0_18_0 [at_least(0)] = "0",
        /// How long any other request to a machine may take.
        OPENGENI_SANDBOX_SELFHOSTED_CONTROL_TIMEOUT_MS => control_timeout: Duration as Millis = "30000",
    }
}

/// A NATS user and password.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NatsLogin {
    /// The user.
    pub user: String,
    /// The password.
    pub password: Secret,
}

/// What the service that answers NATS's auth callout needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NatsCallout {
    /// Signs its answers.
    pub account_seed: Secret,
    /// The account that machines join.
    pub account_name: String,
    /// Its own login.
    pub login: NatsLogin,
}

impl Nats {
    /// The login of the API and workers, if it is whole.
    pub fn control_login(&self) -> Option<NatsLogin> {
        login(self.control_user.as_deref(), self.control_password.as_ref())
    }

    /// The auth callout's settings, if they are whole. Without them, no machine can connect.
    pub fn callout(&self) -> Option<NatsCallout> {
        Some(NatsCallout {
            account_seed: self.callout_account_seed.as_ref()?.trimmed(),
            account_name: self.callout_account_name.as_deref().map_or("APP", js::trim).to_owned(),
            login: login(self.callout_user.as_deref(), self.callout_password.as_ref())?,
        })
    }
}

fn login(user: Option<&str>, password: Option<&Secret>) -> Option<NatsLogin> {
    Some(NatsLogin { user: js::trim(user?).to_owned(), password: password?.trimmed() })
}
