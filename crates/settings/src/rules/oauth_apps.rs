//! What an OAuth flow needs: an address to come back to, and a secret for its state.

use opengeni_input::Report;

use super::When;
use super::access::require_managed;
use crate::Settings;
use crate::names::*;

pub(super) fn check(settings: &Settings, report: &mut Report) {
    let Settings { service, integrations, slack, fiken, atlassian, google_drive, .. } = settings;
    if integrations.enabled && !service.is_local() {
        let when = When {
            text: "OPENGENI_INTEGRATIONS_ENABLED is on, outside local and test environments",
            given: &[OPENGENI_INTEGRATIONS_ENABLED, OPENGENI_ENVIRONMENT],
            otherwise: "turn integrations off",
        };
        require_state_secret(when, settings, report);
        require_https(when, settings, report);
    }
    for (variable, client_id) in [
        (OPENGENI_SLACK_CLIENT_ID, &slack.client_id),
        (OPENGENI_FIKEN_OAUTH_CLIENT_ID, &fiken.client_id),
        (OPENGENI_ATLASSIAN_CLIENT_ID, &atlassian.client_id),
        (OPENGENI_GOOGLE_DRIVE_CLIENT_ID, &google_drive.client_id),
    ] {
        if client_id.is_none() {
            continue;
        }
        let when = When {
            text: &format!("{variable} is set"),
            given: &[variable],
            otherwise: "leave that app's client id and secret out",
        };
        require_flow(when, settings, report);
        if variable == OPENGENI_GOOGLE_DRIVE_CLIENT_ID {
            require_integration(when, settings, report);
        }
    }
    if settings.personal_github.enabled {
        personal_github(settings, report);
    }
}

fn personal_github(settings: &Settings, report: &mut Report) {
    let Settings { access, github_app, personal_github: app, .. } = settings;
    let when = When {
        text: "OPENGENI_GITHUB_PERSONAL_OAUTH_ENABLED is on",
        given: &[OPENGENI_GITHUB_PERSONAL_OAUTH_ENABLED],
        otherwise: "turn personal GitHub accounts off",
    };
    let id = OPENGENI_GITHUB_PERSONAL_OAUTH_CLIENT_ID;
    require_managed(when, settings, report);
    require_flow(when, settings, report);
    require_integration(when, settings, report);
    when.require(id, app.client_id.is_some(), report);
    when.require(OPENGENI_GITHUB_PERSONAL_OAUTH_CLIENT_SECRET, app.client_secret.is_some(), report);
    when.require(OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY, access.encryption_key.is_some(), report);
    if app.client_id.is_some() && app.client_id == github_app.client_id {
        let given = &[OPENGENI_GITHUB_PERSONAL_OAUTH_ENABLED, OPENGENI_GITHUB_CLIENT_ID];
        let fix = "register an OAuth app of its own on GitHub";
        When { given, ..when }.conflict(id, "must not be OPENGENI_GITHUB_CLIENT_ID", fix, report);
    }
}

fn require_flow(when: When<'_>, settings: &Settings, report: &mut Report) {
    when.require(OPENGENI_PUBLIC_BASE_URL, settings.service.public_base_url.is_some(), report);
    require_state_secret(when, settings, report);
    if !settings.service.is_local() {
        let text = &format!("{}, outside local and test environments", when.text);
        let given = &[when.given, &[OPENGENI_ENVIRONMENT]].concat();
        require_https(When { text, given, ..when }, settings, report);
    }
}

/// For the apps whose callback is an exact path under the public origin.
fn require_integration(when: When<'_>, settings: &Settings, report: &mut Report) {
    let Settings { service, integrations, .. } = settings;
    if !integrations.enabled {
        let fix = "set OPENGENI_INTEGRATIONS_ENABLED=true";
        when.conflict(OPENGENI_INTEGRATIONS_ENABLED, "must be on", fix, report);
    }
    if service.public_base_url.is_some() && service.public_origin().is_none() {
        let rule = "must be a web address with no login, path, query or fragment";
        let fix = "write it as in https://agents.example";
        when.conflict(OPENGENI_PUBLIC_BASE_URL, rule, fix, report);
    }
}

fn require_state_secret(when: When<'_>, settings: &Settings, report: &mut Report) {
    let is_set = settings.integrations.state_secret.is_some();
    when.require(OPENGENI_INTEGRATIONS_STATE_SECRET, is_set, report);
}

fn require_https(when: When<'_>, Settings { service, .. }: &Settings, report: &mut Report) {
    if service.public_base_url.as_ref().is_some_and(|url| !url.expose().starts_with("https://")) {
        let fix = "give the deployment's https:// address";
        when.conflict(OPENGENI_PUBLIC_BASE_URL, "must start with https://", fix, report);
    }
}
