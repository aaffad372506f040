//! How long sandboxes live, and how long saving one may take.

use std::time::Duration;

use opengeni_contracts::SandboxBackend;

use crate::formats::Seconds;
use crate::loader::Loader;
use crate::release::differences;
use crate::{Leases, Modal, Sandbox, Settings};

const HOUR: Duration = Duration::new(3_600, 0);
/// What OpenGeni adds to a wait so that the step before it can finish.
const GRACE: Duration = Duration::from_secs(10);

/// The clocks that end a sandbox of one backend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SandboxLifetime {
    /// How long after its start the provider ends it, whatever it is doing.
    pub hard_limit: Option<Duration>,
    /// How long it lives unless it is renewed.
    pub renewable_ttl: Option<Duration>,
    /// How long it may sit idle before the provider ends it.
    pub idle_timeout: Option<Duration>,
    /// How long before the hard limit OpenGeni starts to replace it.
    pub rotation_lead: Option<Duration>,
}

impl Settings {
    /// The clocks that end a sandbox of `backend`, which need not be the deployment's own.
    pub fn sandbox_lifetime(&self, backend: SandboxBackend) -> SandboxLifetime {
        let unlimited = SandboxLifetime::default();
        match backend {
            SandboxBackend::Modal => SandboxLifetime {
                hard_limit: Some(self.modal.timeout),
                renewable_ttl: None,
                idle_timeout: Some(self.modal.effective_idle_timeout()),
                rotation_lead: differences(self.release)
                    .rotates_sandboxes
                    .then_some(self.leases.rotation_lead),
            },
            SandboxBackend::OpenSandbox => {
                SandboxLifetime { renewable_ttl: Some(self.open_sandbox.ttl), ..unlimited }
            }
            SandboxBackend::Vercel => SandboxLifetime { hard_limit: Some(5 * HOUR), ..unlimited },
            SandboxBackend::Docker
            | SandboxBackend::Local
            | SandboxBackend::None
            | SandboxBackend::Daytona
            | SandboxBackend::Runloop
            | SandboxBackend::E2b
            | SandboxBackend::Blaxel
            | SandboxBackend::Cloudflare
            | SandboxBackend::SelfHosted => unlimited,
        }
    }
}

impl Leases {
    /// How long a sandbox is held while its files are saved.
    pub fn capture_timeout(&self) -> Duration {
        HOUR.min(self.snapshot_timeout + GRACE)
    }

    /// How long a turn waits for a sandbox that is being saved or replaced.
    pub fn transition_wait(&self) -> Duration {
        HOUR.min(self.reaper_period + self.capture_timeout() + GRACE)
    }

    /// On Modal, two defaults are at most half of a sandbox's life.
    pub(crate) fn fit_to_modal(&mut self, loader: &mut Loader<'_>) {
        if !differences(loader.release).rotates_sandboxes
            || loader.env.get(Sandbox::OPENGENI_SANDBOX_BACKEND.name)
                != Some(SandboxBackend::Modal.as_str())
        {
            return;
        }
        let mut life = Duration::MAX;
        loader.assign::<Seconds>(&mut life, &Modal::OPENGENI_MODAL_TIMEOUT_SECONDS);
        for (value, variable) in [
            (&mut self.idle_grace, Self::OPENGENI_SANDBOX_IDLE_GRACE_MS),
            (&mut self.rotation_lead, Self::OPENGENI_SANDBOX_ROTATION_LEAD_MS),
        ] {
            if variable.find(loader.env).is_none() {
                *value = (life / 2).min(*value);
            }
        }
    }
}
