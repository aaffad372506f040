//! What each sandbox backend needs.

use opengeni_contracts::SandboxBackend;

use super::{When, when};
use crate::loader::Loader;
use crate::names::*;
use crate::release::differences;
use crate::{Leases, Sandbox, Settings, StorageBackend};

const BACKEND: &str = OPENGENI_SANDBOX_BACKEND;
const ANOTHER_BACKEND: &str = "choose another OPENGENI_SANDBOX_BACKEND";

pub(super) fn check(settings: &Settings, loader: &mut Loader<'_>) {
    let (backend, release) = (settings.sandbox.backend, differences(settings.release));
    for variable in Sandbox::required_variables(backend) {
        if settings.get(variable).is_none() {
            when(BACKEND, &format!("is {backend}"), ANOTHER_BACKEND).missing(variable, &[], loader);
        }
    }
    if release.holds_every_backend_to_modal_limits {
        lifetime(settings, &[], loader);
    } else if backend == SandboxBackend::Modal {
        lifetime(settings, &[BACKEND], loader);
    }
    if backend == SandboxBackend::Modal && release.pins_the_desktop_image {
        desktop_image(settings, loader);
    }
    if backend == SandboxBackend::OpenSandbox {
        open_sandbox(settings, loader);
    }
}

/// OpenGeni saves a sandbox's files when it stops the sandbox, so it must get there before Modal does.
fn lifetime(settings: &Settings, given: &[&str], loader: &mut Loader<'_>) {
    let Settings { release, leases, modal, .. } = settings;
    let (life, idle) = (OPENGENI_MODAL_TIMEOUT_SECONDS, OPENGENI_MODAL_IDLE_TIMEOUT_SECONDS);
    let (period, shorter) = (OPENGENI_SANDBOX_LEASE_REAPER_PERIOD_MS, "must be shorter than");
    if modal.effective_idle_timeout() > modal.timeout {
        loader.too_high(&[idle], "must not be longer than", life, given);
    }

    // The idle timeout falls back on the lifetime, so whichever is not the limit still has a part.
    let (limit, other) = if modal.idle_timeout.is_some() { (idle, life) } else { (life, idle) };
    let mut before_idle = |lower: &[&str], time| {
        if time >= modal.effective_idle_timeout() {
            loader.too_high(lower, shorter, limit, &[&[other], given].concat());
        }
    };
    before_idle(&[OPENGENI_SANDBOX_VIEWER_HOLDER_TTL_MS], leases.viewer_holder_ttl);
    before_idle(
        &[OPENGENI_SANDBOX_IDLE_GRACE_MS, period],
        leases.idle_grace + leases.reaper_period,
    );
    if Leases::OPENGENI_SANDBOX_INTERACTION_HOLDER_TTL_MS.is_in(*release) {
        before_idle(&[OPENGENI_SANDBOX_INTERACTION_HOLDER_TTL_MS], leases.interaction_holder_ttl);
    }
    if differences(*release).rotates_sandboxes {
        let lead = OPENGENI_SANDBOX_ROTATION_LEAD_MS;
        if leases.rotation_lead >= modal.timeout {
            loader.too_high(&[lead], shorter, life, given);
        }
        if leases.capture_timeout() + leases.reaper_period >= leases.rotation_lead {
            let lower = [OPENGENI_SANDBOX_SNAPSHOT_TIMEOUT_MS, period];
            let rule = "plus 10 seconds must be shorter than";
            loader.too_high(&lower, rule, lead, &[&[life], given].concat());
        }
    }
}

fn desktop_image(Settings { service, desktop, modal, .. }: &Settings, loader: &mut Loader<'_>) {
    if !desktop.enabled || service.is_local() || modal.image_id.is_some() {
        return;
    }
    let when = When {
        text: "Modal's sandboxes have a desktop".to_owned(),
        given: vec![BACKEND, OPENGENI_SANDBOX_DESKTOP_ENABLED],
        otherwise: "turn OPENGENI_SANDBOX_DESKTOP_ENABLED off",
    };
    let when = when.outside_local();
    when.require_or(OPENGENI_MODAL_IMAGE_REF, &[OPENGENI_MODAL_IMAGE_ID], loader);
    require_digest(&when, OPENGENI_MODAL_IMAGE_REF, modal.image.as_deref(), loader);
}

fn open_sandbox(Settings { open_sandbox, object_storage, .. }: &Settings, loader: &mut Loader<'_>) {
    let is_chosen = when(BACKEND, "is opensandbox", ANOTHER_BACKEND);
    require_digest(&is_chosen, OPENGENI_OPENSANDBOX_IMAGE, open_sandbox.image.as_deref(), loader);

    // The store's own rules already ask for an Azure login, and for an S3 key beside an endpoint.
    let state = "is opensandbox, which keeps files in the object store";
    let when = when(BACKEND, state, ANOTHER_BACKEND).given(&[OPENGENI_OBJECT_STORAGE_BACKEND]);
    match object_storage.backend {
        StorageBackend::S3Compatible => when.require(&[OPENGENI_OBJECT_STORAGE_ENDPOINT], loader),
        StorageBackend::Gcs if object_storage.gcs_key_filename.is_none() => {
            let key = OPENGENI_OBJECT_STORAGE_GCS_CREDENTIALS_JSON;
            when.require_or(OPENGENI_OBJECT_STORAGE_GCS_PROJECT_ID, &[key], loader);
        }
        StorageBackend::Gcs | StorageBackend::AwsS3 | StorageBackend::AzureBlob => {}
    }
}

fn require_digest(when: &When<'_>, variable: &str, image: Option<&str>, loader: &mut Loader<'_>) {
    let is_pinned = |image: &str| {
        let digest = image.rsplit_once('@').and_then(|(_, digest)| digest.split_once(':'));
        digest.is_some_and(|(algorithm, hex)| {
            algorithm.eq_ignore_ascii_case("sha256")
                && hex.len() == 64
                && hex.bytes().all(|b| b.is_ascii_hexdigit())
        })
    };
    if image.is_some_and(|image| !is_pinned(image)) {
        let fix = "end it with `@sha256:` and the 64 hex digits of the image's digest";
        when.conflict(variable, "must be pinned by a digest", fix, loader);
    }
}
