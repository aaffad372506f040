use std::num::NonZeroU64;
use std::time::Duration;

use opengeni_contracts::SandboxBackend;
use opengeni_input::{Secret, keywords};

use crate::PreparationProfile;
use crate::declare::sections;
use crate::formats::{Millis, Seconds, VariableNames, Word};
use crate::loader::Loader;
use crate::names::*;

sections! {
    /// The sandboxes in which agents run commands, whoever provides them.
    pub struct Sandbox {
        /// Who provides them.
        OPENGENI_SANDBOX_BACKEND => backend: SandboxBackend = "docker",
        /// Sets of the host's credentials to pass in: `azure`, `github`, or `none` alone.
        OPENGENI_SANDBOX_PREPARATION_PROFILES => preparation_profiles: Vec<PreparationProfile> = "none",
        /// Further variables to pass in from the host.
        OPENGENI_SANDBOX_ENV_ALLOWLIST => env_allowlist: Vec<String> as VariableNames,
        /// Whether agents' terminals can be opened interactively.
        OPENGENI_SANDBOX_TERMINAL_ENABLED => terminal_enabled: bool = "true",
        /// Whether changed files are captured when a turn ends, to be shown while the sandbox is off.
        OPENGENI_WORKSPACE_CAPTURE => workspace_capture: bool = "true",
        /// Whether a sandbox is leased and kept between turns.
        OPENGENI_SANDBOX_OWNERSHIP_ENABLED => ownership_enabled: bool = "false",
        /// Whether a leased sandbox starts only at a turn's first command.
        OPENGENI_SANDBOX_LAZY_PROVISION => lazy_provision: bool = "false",
        /// Whether a rig may be verified, in a leased sandbox. Upgrade every worker before turning it on.
        OPENGENI_RIG_VERIFICATION_LEASE_OWNERSHIP_ENABLED => rig_verification_leases_enabled: bool = "false",
        /// How long a rig's setup script may run.
        OPENGENI_RIG_SETUP_TIMEOUT_MS => rig_setup_timeout: Duration as Millis = "600000",
        /// Whether the image has the programs that edit documents, spreadsheets and slides.
        #[since(V0_18_0)]
        OPENGENI_SANDBOX_ARTIFACT_RUNTIME_ENABLED => artifact_runtime_enabled: bool = "false",
    }

    /// How long sandboxes stay warm, and how often their files are saved.
    pub struct Leases {
        /// How often expired leases are looked for.
        OPENGENI_SANDBOX_LEASE_REAPER_PERIOD_MS => reaper_period: Duration as Millis = "30000",
        /// How long a silent viewer keeps a sandbox warm.
        OPENGENI_SANDBOX_VIEWER_HOLDER_TTL_MS => viewer_holder_ttl: Duration as Millis = "90000",
        /// How long a silent browser controller keeps one warm.
        #[since(V0_18_0)]
        OPENGENI_SANDBOX_INTERACTION_HOLDER_TTL_MS => interaction_holder_ttl: Duration as Millis = "180000",
        /// How long a sandbox stays warm once nobody holds it. On Modal in 0.18.0, the default is at most half of its life.
        OPENGENI_SANDBOX_IDLE_GRACE_MS => idle_grace: Duration as Millis = "900000",
        /// How often a busy sandbox's files are saved. 0 turns that off.
        OPENGENI_SANDBOX_SNAPSHOT_INTERVAL_MS => snapshot_interval: Duration as Millis [at_least(0)] = "900000",
        /// How long before the end of its life a sandbox is replaced. On Modal, the default is at most half that life.
        #[since(V0_18_0)]
        OPENGENI_SANDBOX_ROTATION_LEAD_MS => rotation_lead: Duration as Millis = "3600000",
        /// The most sandboxes that one sweep starts to replace.
        #[since(V0_18_0)]
        OPENGENI_SANDBOX_ROTATION_BATCH_SIZE => rotation_batch_size: NonZeroU64 [range(1, 500)] = "32",
        /// How long saving them may take.
        OPENGENI_SANDBOX_SNAPSHOT_TIMEOUT_MS => snapshot_timeout: Duration as Millis = "60000";
            from V0_18_0 [range(1, 3_590_000)],
        /// How long a lease lasts without a heartbeat.
        OPENGENI_SANDBOX_LEASE_TTL_MS => ttl: Duration as Millis = "90000",
        /// How long a lease lasts while its sandbox is starting.
        OPENGENI_SANDBOX_LEASE_WARMING_TTL_MS => warming_ttl: Duration as Millis = "120000",
        /// How long a turn waits for a sandbox before it fails.
        OPENGENI_SANDBOX_WARMING_TIMEOUT_MS => warming_timeout: Duration as Millis = "600000",
        /// A workspace's warm time each month, past which viewers no longer hold sandboxes. 0 is no cap.
        OPENGENI_SANDBOX_MAX_WARM_SECONDS_PER_WORKSPACE => max_warm_per_workspace: Duration as Seconds [at_least(0)] = "0",
    } checked by fit_and_check

    /// A sandbox's graphical desktop, its stream and its recordings.
    pub struct Desktop {
        /// Whether sandboxes have one.
        OPENGENI_SANDBOX_DESKTOP_ENABLED => enabled: bool = "false",
        /// Whether a viewer may take the mouse and keyboard.
        OPENGENI_SANDBOX_DESKTOP_INTERACTIVE => interactive: bool = "true",
        /// Signs stream tokens. Without it, the delegation secret does.
        OPENGENI_STREAM_TOKEN_SECRET => stream_token_secret: Option<Secret> {TRIMMED_SIGNING_SECRET},
        /// Whether the API accepts raw input for a stream.
        OPENGENI_STREAM_CONTROL_ENABLED => stream_control_enabled: bool = "false",
        /// The screen's width in pixels.
        OPENGENI_STREAM_RESOLUTION_WIDTH => width: NonZeroU64 = "1280",
        /// The screen's height in pixels.
        OPENGENI_STREAM_RESOLUTION_HEIGHT => height: NonZeroU64 = "800",
        /// Whether agents may use the desktop.
        OPENGENI_COMPUTER_USE_ENABLED => computer_use_enabled: bool = "true",
        /// Whether agents may only look at it.
        OPENGENI_COMPUTER_USE_READONLY => computer_use_read_only: bool = "false",
        /// Whether it can be recorded.
        OPENGENI_RECORDING_ENABLED => recording_enabled: bool = "true",
        /// The format of recordings.
        OPENGENI_RECORDING_DEFAULT_CODEC => recording_codec: RecordingCodec as Word<RecordingCodec> = "h264-mp4",
        /// Their frames per second.
        OPENGENI_RECORDING_FRAMERATE => recording_framerate: NonZeroU64 = "15",
        /// Their greatest length.
        OPENGENI_RECORDING_MAX_SECONDS => recording_max_length: Duration as Seconds = "600",
        /// Their greatest size.
        OPENGENI_RECORDING_MAX_BYTES => recording_max_bytes: NonZeroU64 = "268435456",
    }

    /// Whose name is on agents' commits.
    pub struct Git {
        /// The author's name.
        OPENGENI_GIT_AUTHOR_NAME => author_name: Option<String> {ANY},
        /// The author's address.
        OPENGENI_GIT_AUTHOR_EMAIL => author_email: Option<String> {ANY},
        /// The committer's name, if it is not the author's.
        OPENGENI_GIT_COMMITTER_NAME => committer_name: Option<String> {ANY},
        /// The committer's address, if it is not the author's.
        OPENGENI_GIT_COMMITTER_EMAIL => committer_email: Option<String> {ANY},
    }
}

keywords! {
    /// The format of a recording.
    pub enum RecordingCodec {
        /// H.264 in an `.mp4` file.
        H264Mp4 = "h264-mp4",
        /// VP9 in a `.webm` file.
        Vp9Webm = "vp9-webm",
    }
}

impl Sandbox {
    /// The variables that must have a value for `backend` to be used.
    pub const fn required_variables(backend: SandboxBackend) -> &'static [&'static str] {
        match backend {
            SandboxBackend::OpenSandbox => &[
                OPENGENI_OPENSANDBOX_BASE_URL,
                OPENGENI_OPENSANDBOX_API_KEY,
                OPENGENI_OPENSANDBOX_IMAGE,
            ],
            SandboxBackend::Modal => {
                &[OPENGENI_MODAL_APP_NAME, OPENGENI_MODAL_TOKEN_ID, OPENGENI_MODAL_TOKEN_SECRET]
            }
            SandboxBackend::Daytona => &[OPENGENI_DAYTONA_API_KEY],
            SandboxBackend::Runloop => &[OPENGENI_RUNLOOP_API_KEY],
            SandboxBackend::E2b => &[OPENGENI_E2B_API_KEY],
            SandboxBackend::Blaxel => &[OPENGENI_BLAXEL_API_KEY],
            SandboxBackend::Cloudflare => &[OPENGENI_CLOUDFLARE_WORKER_URL],
            SandboxBackend::Vercel => &[OPENGENI_VERCEL_TOKEN, OPENGENI_VERCEL_PROJECT_ID],
            SandboxBackend::Docker
            | SandboxBackend::Local
            | SandboxBackend::None
            | SandboxBackend::SelfHosted => &[],
        }
    }
}

impl Leases {
    fn fit_and_check(&mut self, loader: &mut Loader<'_>) {
        self.fit_to_modal(loader);
        for (variable, ttl) in [
            (Self::OPENGENI_SANDBOX_VIEWER_HOLDER_TTL_MS, self.viewer_holder_ttl),
            (Self::OPENGENI_SANDBOX_INTERACTION_HOLDER_TTL_MS, self.interaction_holder_ttl),
        ] {
            if variable.is_in(loader.release) && self.reaper_period >= ttl {
                let lower = [OPENGENI_SANDBOX_LEASE_REAPER_PERIOD_MS];
                loader.too_high(&lower, "must be shorter than", variable.name, &[]);
            }
        }
    }
}
