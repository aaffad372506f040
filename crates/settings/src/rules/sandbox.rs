//! What each sandbox backend needs.

use opengeni_contracts::SandboxBackend;
use opengeni_input::Report;

use super::{Order, When};
use crate::names::*;
use crate::release::Differences;
use crate::{Leases, Sandbox, Settings, StorageBackend};

const ANOTHER_BACKEND: &str = "choose another OPENGENI_SANDBOX_BACKEND";

pub(super) fn check(settings: &Settings, report: &mut Report) {
    let backend = settings.sandbox.backend;
    for variable in Sandbox::required_variables(backend) {
        let text = &format!("{OPENGENI_SANDBOX_BACKEND} is {backend}");
        let when = When { text, given: &[OPENGENI_SANDBOX_BACKEND], otherwise: ANOTHER_BACKEND };
        when.require(variable, settings.get(variable).is_some(), report);
    }
    if settings.release.holds_every_backend_to_modal_limits() {
        lifetime(settings, &[], report);
    } else if backend == SandboxBackend::Modal {
        lifetime(settings, &[OPENGENI_SANDBOX_BACKEND], report);
    }
    if backend == SandboxBackend::Modal && settings.release.pins_the_desktop_image() {
        desktop_image(settings, report);
    }
    if backend == SandboxBackend::OpenSandbox {
        open_sandbox(settings, report);
    }
}

/// OpenGeni saves a sandbox's files when it stops the sandbox, so it must get there before Modal does.
fn lifetime(
    Settings { release, leases, modal, .. }: &Settings,
    given: &[&str],
    report: &mut Report,
) {
    let (life, idle) = (OPENGENI_MODAL_TIMEOUT_SECONDS, OPENGENI_MODAL_IDLE_TIMEOUT_SECONDS);
    let period = OPENGENI_SANDBOX_LEASE_REAPER_PERIOD_MS;
    let idle_timeout = modal.effective_idle_timeout();
    Order { lower: &[idle], relation: "must not be longer than", limit: life, given }
        .require(idle_timeout <= modal.timeout, report);

    // The idle timeout falls back on the lifetime, so whichever is not the limit still has a part.
    let (limit, other) = if modal.idle_timeout.is_some() { (idle, life) } else { (life, idle) };
    let relation = "must be shorter than";
    let before_idle = Order { lower: &[], relation, limit, given: &[&[other], given].concat() };
    Order { lower: &[OPENGENI_SANDBOX_VIEWER_HOLDER_TTL_MS], ..before_idle }
        .require(leases.viewer_holder_ttl < idle_timeout, report);
    Order { lower: &[OPENGENI_SANDBOX_IDLE_GRACE_MS, period], ..before_idle }
        .require(leases.idle_grace + leases.reaper_period < idle_timeout, report);
    if Leases::OPENGENI_SANDBOX_INTERACTION_HOLDER_TTL_MS.is_in(*release) {
        Order { lower: &[OPENGENI_SANDBOX_INTERACTION_HOLDER_TTL_MS], ..before_idle }
            .require(leases.interaction_holder_ttl < idle_timeout, report);
    }
    if release.rotates_sandboxes() {
        let lead = OPENGENI_SANDBOX_ROTATION_LEAD_MS;
        Order { lower: &[lead], relation, limit: life, given }
            .require(leases.rotation_lead < modal.timeout, report);
        let capture = Order {
            lower: &[OPENGENI_SANDBOX_SNAPSHOT_TIMEOUT_MS, period],
            relation: "plus 10 seconds must be shorter than",
            limit: lead,
            given: &[&[life], given].concat(),
        };
        capture.require(
            leases.capture_timeout() + leases.reaper_period < leases.rotation_lead,
            report,
        );
    }
}

fn desktop_image(Settings { service, desktop, modal, .. }: &Settings, report: &mut Report) {
    if !desktop.enabled || service.is_local() || modal.image_id.is_some() {
        return;
    }
    let when = When {
        text: "Modal's sandboxes have a desktop, outside local and test environments",
        given: &[OPENGENI_SANDBOX_BACKEND, OPENGENI_SANDBOX_DESKTOP_ENABLED, OPENGENI_ENVIRONMENT],
        otherwise: "turn OPENGENI_SANDBOX_DESKTOP_ENABLED off",
    };
    when.require_or(
        OPENGENI_MODAL_IMAGE_REF,
        &[OPENGENI_MODAL_IMAGE_ID],
        modal.image.is_some(),
        report,
    );
    require_digest(when, OPENGENI_MODAL_IMAGE_REF, modal.image.as_deref(), report);
}

fn open_sandbox(settings: &Settings, report: &mut Report) {
    let when = When {
        text: "OPENGENI_SANDBOX_BACKEND is opensandbox",
        given: &[OPENGENI_SANDBOX_BACKEND],
        otherwise: ANOTHER_BACKEND,
    };
    require_digest(
        when,
        OPENGENI_OPENSANDBOX_IMAGE,
        settings.open_sandbox.image.as_deref(),
        report,
    );

    // The store's own rules already ask for an Azure login, and for an S3 key beside an endpoint.
    let when = When {
        text: "OPENGENI_SANDBOX_BACKEND is opensandbox, which keeps files in the object store",
        given: &[OPENGENI_SANDBOX_BACKEND, OPENGENI_OBJECT_STORAGE_BACKEND],
        ..when
    };
    let store = &settings.object_storage;
    match store.backend {
        StorageBackend::S3Compatible => {
            when.require(OPENGENI_OBJECT_STORAGE_ENDPOINT, store.s3_endpoint.is_some(), report);
        }
        StorageBackend::Gcs => when.require_or(
            OPENGENI_OBJECT_STORAGE_GCS_PROJECT_ID,
            &[OPENGENI_OBJECT_STORAGE_GCS_CREDENTIALS_JSON],
            store.gcs_project_id.is_some()
                || store.gcs_credentials_json.is_some()
                || store.gcs_key_filename.is_some(),
            report,
        ),
        StorageBackend::AwsS3 | StorageBackend::AzureBlob => {}
    }
}

fn require_digest(when: When<'_>, variable: &str, image: Option<&str>, report: &mut Report) {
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
        when.conflict(variable, "must be pinned by a digest", fix, report);
    }
}
