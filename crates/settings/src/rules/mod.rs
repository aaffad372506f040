//! Rules that span sections.

mod access;
mod oauth_apps;
mod sandbox;
mod when;

pub(crate) use self::when::{When, when};
use crate::loader::Loader;
use crate::names::*;
use crate::{BuiltInProvider, Settings};

pub(crate) fn check(settings: &Settings, loader: &mut Loader<'_>) {
    access::check(settings, loader);
    oauth_apps::check(settings, loader);
    if settings.models.provider == BuiltInProvider::Azure {
        azure(loader);
    }
    sandbox::check(settings, loader);
}

fn azure(loader: &mut Loader<'_>) {
    let (base_url, endpoint) = (OPENGENI_AZURE_OPENAI_BASE_URL, OPENGENI_AZURE_OPENAI_ENDPOINT);
    let when = when(OPENGENI_OPENAI_PROVIDER, "is azure", "make the provider openai");
    when.require_or(base_url, &[endpoint], loader);
    when.require_or(OPENGENI_AZURE_OPENAI_API_KEY, &[OPENGENI_AZURE_OPENAI_AD_TOKEN], loader);
    if loader.has(endpoint) && !loader.has(base_url) {
        let when = When {
            text: "Azure is reached by its endpoint, not by a base URL".to_owned(),
            given: vec![OPENGENI_OPENAI_PROVIDER, endpoint, base_url],
            otherwise: "give the whole address in OPENGENI_AZURE_OPENAI_BASE_URL",
        };
        when.require(
            &[OPENGENI_AZURE_OPENAI_DEPLOYMENT, OPENGENI_AZURE_OPENAI_API_VERSION],
            loader,
        );
    }
}
