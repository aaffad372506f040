opengeni_input::keywords! {
    /// Who may use a deployment, and how they prove it.
    pub enum ProductAccessMode {
        /// One built-in account, with no sign-in.
        Local = "local",
        /// A host application or a shared key vouches for callers.
        Configured = "configured",
        /// OpenGeni runs its own sign-up and sign-in.
        Managed = "managed",
    }

    /// How customers pay.
    pub enum BillingMode {
        /// They do not.
        Disabled = "disabled",
        /// With prepaid credits, bought through Stripe.
        Stripe = "stripe",
    }

    /// Where entitlements or usage limits come from.
    pub enum PlanMode {
        /// There are none.
        None = "none",
        /// One JSON variable, for everyone.
        Static = "static",
        /// The managed product.
        Managed = "managed",
    }

    /// How hard a model thinks, from least to most.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[expect(missing_docs, reason = "the names are the scale")]
    pub enum ReasoningEffort {
        None = "none",
        Minimal = "minimal",
        Low = "low",
        Medium = "medium",
        High = "high",
        ExtraHigh = "xhigh",
        Max = "max",
    }

    /// The OpenAI protocol that a provider speaks.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    pub enum WireApi {
        /// The Responses API.
        Responses = "responses",
        /// The Chat Completions API.
        Chat = "chat",
    }

    /// Where an agent's commands run.
    pub enum SandboxBackend {
        /// A container beside the worker.
        Docker = "docker",
        /// A Modal sandbox.
        Modal = "modal",
        /// The worker's own machine and user.
        Local = "local",
        /// Nowhere.
        None = "none",
        /// A Daytona sandbox.
        Daytona = "daytona",
        /// A Runloop devbox.
        Runloop = "runloop",
        /// An E2B sandbox.
        E2b = "e2b",
        /// A Blaxel sandbox.
        Blaxel = "blaxel",
        /// A Cloudflare sandbox.
        Cloudflare = "cloudflare",
        /// A Vercel sandbox.
        Vercel = "vercel",
        /// A machine that its owner enrolled.
        SelfHosted = "selfhosted",
        /// A sandbox on an OpenSandbox server.
        OpenSandbox = "opensandbox",
    }
}

impl SandboxBackend {
    /// The directory in which an agent works.
    pub const fn workspace_root(self) -> &'static str {
        match self {
            Self::E2b => "/home/user",
            Self::Vercel => "/vercel/sandbox",
            Self::SelfHosted => "/",
            Self::Docker
            | Self::Modal
            | Self::Local
            | Self::None
            | Self::Daytona
            | Self::Runloop
            | Self::Blaxel
            | Self::Cloudflare
            | Self::OpenSandbox => "/workspace",
        }
    }
}
