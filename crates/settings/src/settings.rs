use std::sync::OnceLock;

use opengeni_contracts::{
    BillingMode, Entitlement, Entitlements, PlanMode, ProductAccessMode, Release,
};
use opengeni_input::{Diagnostic, Env, Keyword, Report, Secret};

use crate::loader::Loader;
use crate::release::differences;
use crate::sections::*;
use crate::{Section, Value, Variable, rules, warnings};

const LOCAL_DELEGATION_SECRET: &str = "opengeni-local-first-party-delegation-secret-v1";

macro_rules! settings {
    ($($field:ident: $section:ident,)+) => {
        /// Every section, checked against the others.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            /// The release whose settings, defaults and rules these are.
            pub release: Release,
            $(
                #[doc = concat!("See [`", stringify!($section), "`].")]
                pub $field: $section,
            )+
            pub(crate) passed_to_sandboxes: Env,
            /// Whether others than a developer can reach the deployment.
            pub(crate) is_exposed: bool,
            warnings: Vec<Diagnostic>,
        }

        impl Settings {
            /// What is declared about each section.
            pub const SECTIONS: &[Section] = &[$($section::SECTION),+];

            fn defaults(release: Release) -> &'static Self {
                static DEFAULTS: [OnceLock<Settings>; Release::ALL.len()] = [const { OnceLock::new() }; _];
                DEFAULTS[release as usize].get_or_init(|| Self {
                    release,
                    $($field: $section::defaults(release),)+
                    passed_to_sandboxes: Env::default(),
                    is_exposed: false,
                    warnings: Vec::new(),
                })
            }

            fn read_sections(&mut self, loader: &mut Loader<'_>) {
                // They come section by section, so each section takes the next few.
                let mut set = Variable::set_in(loader.env).peekable();
                $(
                    while let Some(variable) = set.next_if(|it| it.section == stringify!($section)) {
                        self.$field.assign(variable, loader);
                    }
                    self.$field.finish(loader);
                )+
            }

            /// The effective value of the setting that is named `variable`, if it has one and the
            /// release reads it.
            pub fn get(&self, variable: &str) -> Option<Value<'_>> {
                let variable = Variable::named(variable).filter(|it| it.is_in(self.release))?;
                match variable.section {
                    $(stringify!($section) => self.$field.get(variable.name),)+
                    _ => Some(Value::Text(self.release.as_str().into())),
                }
            }
        }
    };
}

settings! {
    service: Service,
    api: Api,
    database: Database,
    nats: Nats,
    temporal: Temporal,
    startup_retry: StartupRetry,
    observability: Observability,
    turn_worker: TurnWorker,
    analytics: Analytics,
    access: Access,
    accounts: Accounts,
    integrations: Integrations,
    github_app: GithubApp,
    personal_github: PersonalGithub,
    slack: Slack,
    google_drive: GoogleDrive,
    fiken: Fiken,
    atlassian: Atlassian,
    billing: Billing,
    models: Models,
    azure: Azure,
    codex: Codex,
    supergrok: SuperGrok,
    context: Context,
    video: Video,
    voice_input: VoiceInput,
    agent: Agent,
    toolspace: Toolspace,
    mcp: Mcp,
    sandbox: Sandbox,
    leases: Leases,
    desktop: Desktop,
    git: Git,
    docker: Docker,
    modal: Modal,
    daytona: Daytona,
    runloop: Runloop,
    e2b: E2b,
    blaxel: Blaxel,
    cloudflare: Cloudflare,
    vercel: Vercel,
    open_sandbox: OpenSandbox,
    browsers: Browsers,
    self_hosted: SelfHosted,
    object_storage: ObjectStorage,
    documents: Documents,
}

impl Settings {
    /// Loads every section and checks every rule. The error lists all that is wrong.
    ///
    /// The provider registry and the price tables stay unread: `opengeni-config` checks them too.
    pub fn load(env: &Env) -> Result<Self, Report> {
        let mut report = Report::default();
        let settings = Self::read(env, &mut report);
        report.into_result(settings)
    }

    /// As [`load`](Self::load), for a caller with more to check. A faulty setting has its default,
    /// so never run a service on the result if `report` has errors.
    pub fn read(env: &Env, report: &mut Report) -> Self {
        Self::read_beside(env, &[], report)
    }

    /// As [`read`](Self::read), for a service that reads the variables in `own` for itself, so
    /// that they are not unknown.
    pub fn read_beside(env: &Env, own: &[&str], report: &mut Report) -> Self {
        let mut loader = Loader::new(env, report);
        let mut settings = Self::defaults(loader.release).clone();
        settings.read_sections(&mut loader);
        settings.passed_to_sandboxes = settings.sandbox.pass_through(env, loader.report);
        settings.is_exposed =
            settings.service.is_deployed() || settings.service.has_public_address();
        rules::check(&settings, &mut loader);
        warnings::check(&settings, env, own, report);
        settings.warnings = report.warnings().cloned().collect();
        settings
    }

    /// What loads, but is unlikely to be what the operator meant. Log these at start-up.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What every account is entitled to.
    pub fn entitlements(&self) -> Entitlements {
        let GithubApp { id, private_key, .. } = &self.github_app;
        let managed = [
            ("managed.auth.email_password", true),
            ("managed.billing.prepaid_credits", self.billing.mode == BillingMode::Stripe),
            ("managed.api_keys", true),
            ("managed.workspaces", true),
            ("managed.github_app", id.is_some() && private_key.is_some()),
        ];
        let listed = || self.billing.static_entitlements.clone();
        match self.billing.entitlements_mode {
            PlanMode::None => Entitlements::default(),
            PlanMode::Static => listed(),
            PlanMode::Managed => {
                let flag = |(name, is_on): (&str, _)| (name.to_owned(), Entitlement::Flag(is_on));
                managed.map(flag).into_iter().chain(listed()).collect()
            }
        }
    }

    /// The secret that signs the tokens with which workers and sandboxes call the API.
    ///
    /// In release 0.18.0, the access key stands in for it under the configured access mode, and a
    /// fixed, public text on a developer's machine.
    pub fn delegation_secret(&self) -> Option<Secret> {
        let Access { mode, auth_required, key, delegation_secret, .. } = &self.access;
        if !differences(self.release).derives_the_delegation_secret {
            return delegation_secret.clone();
        }
        delegation_secret.as_ref().map(Secret::trimmed).or_else(|| match mode {
            ProductAccessMode::Configured => {
                key.as_ref().filter(|_| *auth_required).map(Secret::trimmed)
            }
            ProductAccessMode::Local => {
                self.service.is_local().then(|| LOCAL_DELEGATION_SECRET.into())
            }
            ProductAccessMode::Managed => None,
        })
    }

    /// The secret that signs desktop and terminal stream tokens: its own, else the delegation secret.
    pub fn stream_token_secret(&self) -> Option<Secret> {
        self.or_delegation_secret(self.desktop.stream_token_secret.as_ref())
    }

    /// The secret that signs a machine's enrolment: its own, else the delegation secret.
    pub fn enrollment_signing_secret(&self) -> Option<Secret> {
        self.or_delegation_secret(self.self_hosted.enrollment_signing_secret.as_ref())
    }

    /// The secret that signs relay tokens: its own, else that of stream tokens.
    pub fn relay_token_secret(&self) -> Option<Secret> {
        let own = self.self_hosted.relay_token_secret.as_ref();
        own.map(Secret::trimmed).or_else(|| self.stream_token_secret())
    }

    /// Whether the desktop is on but cannot be streamed, for want of a secret.
    pub fn is_desktop_stream_degraded(&self) -> bool {
        self.desktop.enabled && self.stream_token_secret().is_none()
    }

    fn or_delegation_secret(&self, own: Option<&Secret>) -> Option<Secret> {
        own.or(self.access.delegation_secret.as_ref()).map(Secret::trimmed)
    }
}
