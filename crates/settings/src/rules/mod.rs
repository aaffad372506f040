//! Rules that span sections, and the helpers that every rule reports through.

mod access;
mod oauth_apps;
mod report;
mod sandbox;

use opengeni_input::Report;

pub(crate) use self::report::{Order, When, both_or_neither};
use crate::names::*;
use crate::{Azure, BuiltInProvider, Settings};

pub(crate) fn check(settings: &Settings, report: &mut Report) {
    access::check(settings, report);
    oauth_apps::check(settings, report);
    if settings.models.provider == BuiltInProvider::Azure {
        check_azure(&settings.azure, report);
    }
    sandbox::check(settings, report);
}

fn check_azure(azure: &Azure, report: &mut Report) {
    let when = When {
        text: "OPENGENI_OPENAI_PROVIDER is azure",
        given: &[OPENGENI_OPENAI_PROVIDER],
        otherwise: "make the provider openai",
    };
    when.require_or(
        OPENGENI_AZURE_OPENAI_BASE_URL,
        &[OPENGENI_AZURE_OPENAI_ENDPOINT],
        azure.base_url.is_some() || azure.endpoint.is_some(),
        report,
    );
    when.require_or(
        OPENGENI_AZURE_OPENAI_API_KEY,
        &[OPENGENI_AZURE_OPENAI_AD_TOKEN],
        azure.api_key.is_some() || azure.ad_token.is_some(),
        report,
    );
    if azure.base_url.is_none() && azure.endpoint.is_some() {
        let when = When {
            text: "Azure is reached by its endpoint, not by a base URL",
            given: &[
                OPENGENI_OPENAI_PROVIDER,
                OPENGENI_AZURE_OPENAI_ENDPOINT,
                OPENGENI_AZURE_OPENAI_BASE_URL,
            ],
            otherwise: "give the whole address in OPENGENI_AZURE_OPENAI_BASE_URL",
        };
        when.require(OPENGENI_AZURE_OPENAI_DEPLOYMENT, azure.deployment.is_some(), report);
        when.require(OPENGENI_AZURE_OPENAI_API_VERSION, azure.api_version.is_some(), report);
    }
}
