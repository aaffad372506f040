use std::num::NonZeroU64;
use std::time::Duration;

use opengeni_input::{Secret, UrlText, keywords};

use crate::declare::sections;
use crate::formats::{Seconds, Url, Word};
use crate::patterns;

sections! {
    /// Sandboxes in Docker.
    pub struct Docker {
        /// The image.
        OPENGENI_DOCKER_IMAGE => image: String {IMAGE} = "opengeni-sandbox:local",
        /// The container's ports to publish.
        OPENGENI_DOCKER_EXPOSED_PORTS => exposed_ports: Vec<u16>,
        /// The network to join.
        OPENGENI_DOCKER_NETWORK => network: Option<String> {ANY},
        /// Where workspaces are kept. A worker in a container must have it at the same path as the host.
        #[since(V0_18_0)]
        OPENGENI_DOCKER_WORKSPACE_BASE_DIR => workspace_base_dir: Option<String> {ABSOLUTE_PATH},
    }

    /// Sandboxes on Modal.
    pub struct Modal {
        /// The app that owns them.
        OPENGENI_MODAL_APP_NAME => app_name: String {LABEL} = "opengeni-sandbox",
        /// The image.
        OPENGENI_MODAL_IMAGE_REF => image: Option<String> {IMAGE},
        /// Modal's own id for that image, so that Modal need not import it.
        #[since(V0_18_0)]
        OPENGENI_MODAL_IMAGE_ID => image_id: Option<String> [matching(patterns::MODAL_IMAGE_ID)],
        /// The name of the Modal secret with the login for a private image.
        OPENGENI_MODAL_IMAGE_REGISTRY_SECRET => image_registry_secret_name: Option<String> {LABEL},
        /// How long a sandbox lives at most.
        OPENGENI_MODAL_TIMEOUT_SECONDS => timeout: Duration as Seconds = "3600";
            from V0_18_0 [range(1, 86_400)] = "86400",
        /// How long it may sit idle before Modal stops it. Without it, its whole lifetime.
        OPENGENI_MODAL_IDLE_TIMEOUT_SECONDS => idle_timeout: Option<Duration> as Option<Seconds>,
        /// The API token's id.
        OPENGENI_MODAL_TOKEN_ID => token_id: Option<String> {MODAL_ID},
        /// The API token's secret.
        OPENGENI_MODAL_TOKEN_SECRET => token_secret: Option<Secret> {MODAL_SECRET},
        /// The Modal environment.
        #[strands(MODAL_SNAPSHOTS)]
        OPENGENI_MODAL_ENVIRONMENT => environment: Option<String> {LABEL},
        /// How files outlive a sandbox.
        OPENGENI_MODAL_WORKSPACE_PERSISTENCE => persistence: ModalPersistence as Word<ModalPersistence> = "snapshot_filesystem";
            from V0_18_0 = "snapshot_directory",
        /// How long a snapshot that nothing uses is kept. 0 turns that sweep off.
        #[removed(V0_18_0)]
        OPENGENI_MODAL_SNAPSHOT_RETENTION_SECONDS => snapshot_retention: Duration as Seconds [at_least(0)] = "604800",
    } both or neither (OPENGENI_MODAL_TOKEN_ID, OPENGENI_MODAL_TOKEN_SECRET)

    /// Sandboxes on Daytona.
    pub struct Daytona {
        /// The API key.
        OPENGENI_DAYTONA_API_KEY => api_key: Option<Secret> {TOKEN},
        /// The API's address.
        OPENGENI_DAYTONA_API_URL => api_url: Option<UrlText> as Option<Url> {BASE_URL},
        /// The region.
        OPENGENI_DAYTONA_TARGET => target: Option<String> {NAME},
        /// The image.
        OPENGENI_DAYTONA_IMAGE => image: Option<String> {IMAGE},
        /// The snapshot to start from.
        OPENGENI_DAYTONA_SNAPSHOT_NAME => snapshot_name: Option<String> {NAME},
        /// Daytona's `autoStopInterval` for idle sandboxes. 0 never stops them.
        OPENGENI_DAYTONA_AUTO_STOP_INTERVAL => auto_stop_interval: Option<u64>,
        /// The time limit that is passed to Daytona.
        OPENGENI_DAYTONA_TIMEOUT_SECONDS => timeout: Option<Duration> as Option<Seconds>,
        /// How long the URL of a published port is valid.
        OPENGENI_DAYTONA_EXPOSED_PORT_URL_TTL_SECONDS => exposed_port_url_ttl: Option<Duration> as Option<Seconds>,
    }

    /// Sandboxes on Runloop.
    pub struct Runloop {
        /// The API key.
        OPENGENI_RUNLOOP_API_KEY => api_key: Option<Secret> {TOKEN},
        /// The API's address.
        OPENGENI_RUNLOOP_BASE_URL => base_url: Option<UrlText> as Option<Url> {BASE_URL},
        /// The blueprint to start from, by name.
        OPENGENI_RUNLOOP_BLUEPRINT_NAME => blueprint_name: Option<String> {NAME},
        /// The blueprint to start from, by id.
        OPENGENI_RUNLOOP_BLUEPRINT_ID => blueprint_id: Option<String> {NAME},
        /// Whether a devbox gets a tunnel for its ports.
        OPENGENI_RUNLOOP_TUNNEL => tunnel: bool = "true",
        /// How long a devbox is kept alive.
        OPENGENI_RUNLOOP_KEEP_ALIVE_SECONDS => keep_alive: Option<Duration> as Option<Seconds>,
    }

    /// Sandboxes on E2B.
    pub struct E2b {
        /// The API key.
        OPENGENI_E2B_API_KEY => api_key: Option<Secret> {TOKEN},
        /// The template to start from.
        OPENGENI_E2B_TEMPLATE => template: Option<String> {NAME},
        /// How long a sandbox runs.
        OPENGENI_E2B_TIMEOUT_SECONDS => timeout: Option<Duration> as Option<Seconds>,
        /// What happens to it then.
        OPENGENI_E2B_TIMEOUT_ACTION => timeout_action: Option<E2bTimeoutAction> as Option<Word<E2bTimeoutAction>>,
        /// Whether it may reach the internet.
        OPENGENI_E2B_ALLOW_INTERNET_ACCESS => allow_internet_access: Option<bool>,
        /// Whether a paused sandbox wakes when it is used.
        OPENGENI_E2B_AUTO_RESUME => auto_resume: Option<bool>,
        /// How files outlive a sandbox.
        OPENGENI_E2B_WORKSPACE_PERSISTENCE => persistence: Option<E2bPersistence> as Option<Word<E2bPersistence>>,
    }

    /// Sandboxes on Blaxel.
    pub struct Blaxel {
        /// The API key.
        OPENGENI_BLAXEL_API_KEY => api_key: Option<Secret> {TOKEN},
        /// The image.
        OPENGENI_BLAXEL_IMAGE => image: Option<String> {NAME},
        /// The region.
        OPENGENI_BLAXEL_REGION => region: Option<String> {NAME},
        /// Whether a published port is open without a token.
        OPENGENI_BLAXEL_EXPOSED_PORT_PUBLIC => exposed_port_public: Option<bool>,
        /// How long the URL of a published port is valid.
        OPENGENI_BLAXEL_EXPOSED_PORT_URL_TTL_SECONDS => exposed_port_url_ttl: Option<Duration> as Option<Seconds>,
        /// A sandbox's memory, in megabytes.
        OPENGENI_BLAXEL_MEMORY_MB => memory_mb: Option<NonZeroU64>,
        /// How long a sandbox lives, in Blaxel's own notation.
        OPENGENI_BLAXEL_TTL => ttl: Option<String> {NAME},
    }

    /// Sandboxes on Cloudflare.
    pub struct Cloudflare {
        /// The Worker that manages them.
        OPENGENI_CLOUDFLARE_WORKER_URL => worker_url: Option<UrlText> as Option<Url> {BASE_URL},
        /// That Worker's key.
        OPENGENI_CLOUDFLARE_API_KEY => api_key: Option<Secret> {TOKEN},
    }

    /// Sandboxes on Vercel.
    pub struct Vercel {
        /// The access token.
        OPENGENI_VERCEL_TOKEN => token: Option<Secret> {TOKEN},
        /// The project.
        OPENGENI_VERCEL_PROJECT_ID => project_id: Option<String> {NAME},
        /// The team.
        OPENGENI_VERCEL_TEAM_ID => team_id: Option<String> {NAME},
        /// The runtime image.
        OPENGENI_VERCEL_RUNTIME => runtime: Option<String> {NAME},
    }

    /// Sandboxes on an OpenSandbox server.
    #[since(V0_18_0)]
    pub struct OpenSandbox {
        /// The server's address.
        OPENGENI_OPENSANDBOX_BASE_URL => base_url: Option<UrlText> as Option<Url> {BASE_URL},
        /// Its API key.
        OPENGENI_OPENSANDBOX_API_KEY => api_key: Option<Secret> {TOKEN},
        /// The image, pinned by its digest.
        OPENGENI_OPENSANDBOX_IMAGE => image: Option<String> {IMAGE},
        /// How long a sandbox lives unless it is renewed.
        OPENGENI_OPENSANDBOX_TTL_SECONDS => ttl: Duration as Seconds [range(60, 86_400)] = "3600",
        /// Whether a sandbox is reached through the server.
        OPENGENI_OPENSANDBOX_USE_SERVER_PROXY => use_server_proxy: bool = "true",
        /// Whether its browser, desktop and terminal are reached by signed URLs.
        OPENGENI_OPENSANDBOX_SIGNED_ENDPOINTS => signed_endpoints: bool = "false",
        /// How long such a URL is valid.
        OPENGENI_OPENSANDBOX_SIGNED_ENDPOINT_TTL_SECONDS => signed_endpoint_ttl: Duration as Seconds [range(60, 3_600)] = "600",
        /// The public address of those URLs.
        OPENGENI_OPENSANDBOX_CHANNEL_B_PUBLIC_BASE_URL => channel_b_public_base_url: Option<UrlText> as Option<Url> {ORIGIN},
        /// Whether screen frames pass through the API. Without it, they do unless URLs are signed.
        OPENGENI_OPENSANDBOX_INTERACTION_FRAME_PROXY => interaction_frame_proxy: Option<bool>,
        /// The pool that sandboxes are taken from.
        OPENGENI_OPENSANDBOX_POOL_REF => pool: Option<String> [matching(patterns::POOL_NAME)],
        /// The Kubernetes namespace in which sandboxes are counted for metrics.
        OPENGENI_OPENSANDBOX_KUBERNETES_INVENTORY_NAMESPACE => inventory_namespace: Option<String> [matching(patterns::NAMESPACE)],
    }

    /// Browsers that run at a provider, outside the sandbox.
    #[since(V0_18_0)]
    pub struct Browsers {
        /// The key for Browserbase.
        OPENGENI_BROWSERBASE_API_KEY => browserbase_api_key: Option<Secret> {TOKEN} [length(8_192)],
        /// The key for Kernel.
        OPENGENI_KERNEL_API_KEY => kernel_api_key: Option<Secret> {TOKEN} [length(8_192)],
        /// Kernel's address, if it is not the usual one.
        OPENGENI_KERNEL_ENDPOINT => kernel_endpoint: Option<UrlText> as Option<Url> {KERNEL_URL},
        /// The time limit of a browser on Kernel.
        OPENGENI_KERNEL_BROWSER_TIMEOUT_SECONDS => kernel_timeout: Duration as Seconds [range(1, 86_400)] = "3600",
        /// Whether it runs in Kernel's stealth mode.
        OPENGENI_KERNEL_BROWSER_STEALTH => kernel_stealth: bool = "false",
    }
}

keywords! {
    /// How files outlive a Modal sandbox.
    pub enum ModalPersistence {
        /// In an archive.
        Tar = "tar",
        /// In a snapshot of the whole file system.
        SnapshotFilesystem = "snapshot_filesystem",
        /// In a snapshot of the workspace.
        SnapshotDirectory = "snapshot_directory",
    }

    /// What happens to an E2B sandbox whose time is up.
    pub enum E2bTimeoutAction {
        /// It can be resumed.
        Pause = "pause",
        /// It is gone.
        Kill = "kill",
    }

    /// How files outlive an E2B sandbox.
    pub enum E2bPersistence {
        /// In an archive.
        Tar = "tar",
        /// In a snapshot.
        Snapshot = "snapshot",
    }
}

impl Modal {
    /// The idle timeout to give Modal, whose own default would stop a sandbox before it is saved.
    pub fn effective_idle_timeout(&self) -> Duration {
        self.idle_timeout.unwrap_or(self.timeout)
    }
}
