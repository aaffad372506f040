//! What an OAuth flow needs: an address to come back to, and a secret for its state.

use super::access::require_managed;
use super::{When, when};
use crate::Settings;
use crate::loader::Loader;
use crate::names::*;

pub(super) fn check(settings: &Settings, loader: &mut Loader<'_>) {
    if settings.integrations.enabled && !settings.service.is_local() {
        let when = when(OPENGENI_INTEGRATIONS_ENABLED, "is on", "turn integrations off");
        when.outside_local().require(&[OPENGENI_INTEGRATIONS_STATE_SECRET], loader);
        require_https(&when, settings, loader);
    }
    for client_id in [
        OPENGENI_SLACK_CLIENT_ID,
        OPENGENI_FIKEN_OAUTH_CLIENT_ID,
        OPENGENI_ATLASSIAN_CLIENT_ID,
        OPENGENI_GOOGLE_DRIVE_CLIENT_ID,
    ] {
        if loader.has(client_id) {
            let when = when(client_id, "is set", "leave that app's client id and secret out");
            require_flow(&when, settings, loader);
            if client_id == OPENGENI_GOOGLE_DRIVE_CLIENT_ID {
                require_integration(&when, settings, loader);
            }
        }
    }
    if settings.personal_github.enabled {
        personal_github(settings, loader);
    }
}

fn personal_github(settings: &Settings, loader: &mut Loader<'_>) {
    let Settings { github_app, personal_github: app, .. } = settings;
    let otherwise = "turn personal GitHub accounts off";
    let when = when(OPENGENI_GITHUB_PERSONAL_OAUTH_ENABLED, "is on", otherwise);
    let id = OPENGENI_GITHUB_PERSONAL_OAUTH_CLIENT_ID;
    let secret = OPENGENI_GITHUB_PERSONAL_OAUTH_CLIENT_SECRET;
    require_managed(&when, settings, loader);
    require_flow(&when, settings, loader);
    require_integration(&when, settings, loader);
    when.require(&[id, secret, OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY], loader);
    if app.client_id.is_some() && app.client_id == github_app.client_id {
        let when = when.given(&[OPENGENI_GITHUB_CLIENT_ID]);
        let fix = "register an OAuth app of its own on GitHub";
        when.conflict(id, "must not be OPENGENI_GITHUB_CLIENT_ID", fix, loader);
    }
}

fn require_flow(when: &When<'_>, settings: &Settings, loader: &mut Loader<'_>) {
    when.require(&[OPENGENI_PUBLIC_BASE_URL, OPENGENI_INTEGRATIONS_STATE_SECRET], loader);
    require_https(when, settings, loader);
}

/// For the apps whose callback is an exact path under the public origin.
fn require_integration(when: &When<'_>, settings: &Settings, loader: &mut Loader<'_>) {
    let Settings { service, integrations, .. } = settings;
    if !integrations.enabled {
        let fix = "set OPENGENI_INTEGRATIONS_ENABLED=true";
        when.conflict(OPENGENI_INTEGRATIONS_ENABLED, "must be on", fix, loader);
    }
    if service.public_base_url.is_some() && service.public_origin().is_none() {
        let rule = "must be a web address with no login, path, query or fragment";
        let fix = "write it as in https://agents.example";
        when.conflict(OPENGENI_PUBLIC_BASE_URL, rule, fix, loader);
    }
}

fn require_https(when: &When<'_>, Settings { service, .. }: &Settings, loader: &mut Loader<'_>) {
    let url = service.public_base_url.as_ref().filter(|_| !service.is_local());
    if url.is_some_and(|url| !url.expose().starts_with("https://")) {
        let (rule, fix) = ("must start with https://", "give the deployment's https:// address");
        when.outside_local().conflict(OPENGENI_PUBLIC_BASE_URL, rule, fix, loader);
    }
}
