//! Addresses that parse, and at which every call is answered with "not found".

use opengeni_catalog::Catalog;
use opengeni_input::{Diagnostic, Env, Report, UrlText};
use opengeni_settings::names::*;
use opengeni_settings::{Azure, BuiltInProvider, Settings, Variable};
use url::Url;

use crate::codes;

const AZURE_DOMAINS: [&str; 5] = [
    ".openai.azure.com",
    ".openai.azure.us",
    ".openai.azure.cn",
    ".cognitiveservices.azure.com",
    ".services.ai.azure.com",
];

pub(super) fn check(env: &Env, settings: &Settings, catalog: &Catalog, report: &mut Report) {
    let Settings { models, azure, documents, voice_input: voice, .. } = settings;
    let is_azure = models.provider == BuiltInProvider::Azure;
    let mut check = |variable, url: Option<&UrlText>, fault: fn(&Url) -> Option<Diagnostic>| {
        if let Some(fault) = url.and_then(UrlText::parse).as_ref().and_then(fault) {
            report.push_if_readable(fault.about(Variable::name_in(variable, env)));
        }
    };
    if !is_azure {
        check(OPENGENI_OPENAI_BASE_URL, models.openai_base_url.as_ref(), as_api_base);
    } else if azure.base_url.is_some() {
        check(OPENGENI_AZURE_OPENAI_BASE_URL, azure.base_url.as_ref(), as_api_base);
    } else {
        check(OPENGENI_AZURE_OPENAI_ENDPOINT, azure.endpoint.as_ref(), as_azure_endpoint);
    }
    check(OPENGENI_DOCUMENT_EMBEDDING_BASE_URL, documents.embedding_base_url.as_ref(), as_api_base);
    check(OPENGENI_DOCUMENT_CURATION_BASE_URL, documents.curation_base_url.as_ref(), as_api_base);
    check(OPENGENI_VOICE_INPUT_OPENAI_BASE_URL, voice.openai_base_url.as_ref(), as_api_base);
    check(OPENGENI_VOICE_INPUT_AZURE_ENDPOINT, voice.azure_endpoint.as_ref(), as_azure_endpoint);
    for provider in catalog.providers().filter(|provider| !provider.is_built_in()) {
        // Parsing costs more than the rest of a provider's load, and few are at these hosts.
        let is_known =
            |url: &&UrlText| ["openai.com", ".azure."].iter().any(|it| url.expose().contains(it));
        check(OPENGENI_MODEL_PROVIDERS_JSON, provider.base_url().filter(is_known), as_api_base);
    }
    if is_azure {
        check_api_version(azure, report);
    }
    check_codemode(settings, report);
}

fn wrong_path(predicate: &'static str, hint: &'static str) -> Diagnostic {
    Diagnostic::new(&codes::WRONG_API_PATH, [], predicate).with_hint(hint)
}

fn is_azure_host(url: &Url) -> bool {
    url.domain().is_some_and(|host| AZURE_DOMAINS.iter().any(|domain| host.ends_with(domain)))
}

fn has_openai_segment(url: &Url) -> bool {
    url.path().split('/').any(|segment| segment.eq_ignore_ascii_case("openai"))
}

/// The client adds only the path of one call, such as `/responses`.
fn as_api_base(url: &Url) -> Option<Diagnostic> {
    let is_openai_host = |host: &str| host == "api.openai.com" || host.ends_with(".api.openai.com");
    let path = url.path().trim_end_matches('/');
    if path.ends_with("/v1/v1") {
        Some(wrong_path("has /v1 twice", "remove one of the two"))
    } else if url.domain().is_some_and(is_openai_host) && path.split('/').nth(1) != Some("v1") {
        Some(wrong_path("has OpenAI's host without the path of its API", "end that URL in /v1"))
    } else if is_azure_host(url) && matches!(path, "" | "/v1") {
        Some(wrong_path(
            "has an Azure host without the path of its API",
            "end that URL in /openai/v1",
        ))
    } else {
        None
    }
}

/// The client adds `/openai/deployments/` and the deployment's name.
fn as_azure_endpoint(url: &Url) -> Option<Diagnostic> {
    (has_openai_segment(url) || (is_azure_host(url) && !url.path().trim_matches('/').is_empty()))
        .then(|| {
            wrong_path(
                "has a path, and OpenGeni adds /openai/deployments/… after it",
                "give the resource's address alone, as in https://NAME.openai.azure.com",
            )
        })
}

fn check_api_version(azure: &Azure, report: &mut Report) {
    let names_a_deployment = |url: Url| is_azure_host(&url) && url.path().contains("/deployments/");
    let url = azure.base_url.as_ref().filter(|_| azure.api_version.is_none());
    if url.and_then(UrlText::parse).is_some_and(names_a_deployment) {
        let predicate = "is not set, although the base URL is that of a deployment";
        report.push_if_readable(
            Diagnostic::unmet(
                &codes::WRONG_API_PATH,
                [OPENGENI_AZURE_OPENAI_API_VERSION],
                predicate,
            )
            .given([OPENGENI_AZURE_OPENAI_BASE_URL, OPENGENI_OPENAI_PROVIDER])
            .with_hint("set it, or end OPENGENI_AZURE_OPENAI_BASE_URL in /openai/v1"),
        );
    }
}

fn check_codemode(settings: &Settings, report: &mut Report) {
    let fails =
        |workspace| settings.sandbox_environment(&Env::default(), Some(&workspace)).is_err();
    if settings.mcp.url.is_some() && "workspace".parse().is_ok_and(fails) {
        let warning = wrong_path(
            "does not end in /mcp, so no sandbox can be given Codemode's address",
            "end it in /v1/workspaces/{workspaceId}/mcp",
        );
        report.push_if_readable(warning.about(OPENGENI_MCP_URL));
    }
}
