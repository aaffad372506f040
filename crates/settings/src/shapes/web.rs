//! Hosts, origins and the base URLs of APIs.

use std::net::IpAddr;

use opengeni_contracts::ProductAccessMode;
use opengeni_input::{Diagnostic, Env, UrlText, js};
use url::{Host, Url};

use super::{Fault, Shape, Verdict, fault, shape, unusable};
use crate::formats::entries;
use crate::names::*;
use crate::{BuiltInProvider, codes};

const AZURE_DOMAINS: [&str; 5] = [
    ".openai.azure.com",
    ".openai.azure.us",
    ".openai.azure.cn",
    ".cognitiveservices.azure.com",
    ".services.ai.azure.com",
];
/// What OpenGeni's clients add to the base URL of an API like OpenAI's.
const CALLS: [&str; 4] =
    ["/chat/completions", "/responses", "/embeddings", "/audio/transcriptions"];
const END_OF_MCP_URL: &str = "end it in /v1/workspaces/{workspaceId}/mcp";

pub(crate) const HOST: Shape = shape("a host alone, such as `north.example`", |text, _| {
    let host = js::trim(text);
    unusable("has a scheme, port, path or wildcard, so it names no host")
        .when(host.contains('*') || (Host::parse(host).is_err() && host.parse::<IpAddr>().is_err()))
});

pub(crate) const HOSTS: Shape = shape("hosts, such as `north.example,*.eu.example`", |text, _| {
    let is_joined = |entry: &str| entry.contains([' ', ';', '"', '\n']);
    unusable("has an entry that matches no host").when(entries(text).any(is_joined))
});

pub(crate) const COOKIE_DOMAIN: Shape =
    shape("a domain that the public address is in", |text, settings| {
        let domain = js::trim(text).trim_start_matches('.').to_ascii_lowercase();
        unusable("is not a domain alone, so browsers drop the session cookie")
            .hint("write it as in .north.example")
            .when(HOST.judge(&domain, settings).is_err())?;
        let Some(public) = settings.service.public_base_url.as_ref().and_then(UrlText::parse)
        else {
            return Ok(());
        };
        let is_covered =
            format!(".{}", public.host_str().unwrap_or_default()).ends_with(&format!(".{domain}"));
        unusable("does not cover the public address, so browsers drop the session cookie")
            .given(&[OPENGENI_PUBLIC_BASE_URL, OPENGENI_BETTER_AUTH_ALLOWED_HOSTS])
            .when(!is_covered && !settings.accounts.allowed_hosts.contains(&domain))
    });

/// Better Auth compares each entry with a request's origin as text, or as a wildcard pattern.
pub(crate) const ORIGINS: Shape =
    shape("origins, such as `https://app.north.example`", |text, settings| {
        let public = settings.service.public_origin();
        let can_match = |entry: &str| {
            let (scheme, rest) = entry.split_once("://").unwrap_or(("", entry));
            if !scheme.is_empty() && !scheme.to_ascii_lowercase().contains("http") {
                // A mobile app has a scheme of its own, and is matched with its path.
                true
            } else if entry.contains(['*', '?']) {
                !rest.trim_end_matches("/**").contains(['/', ' ', ';', '"'])
            } else {
                let origin =
                    js::url(entry).filter(is_web).map(|it| it.origin().ascii_serialization());
                // The public origin is trusted in any case.
                origin.is_some_and(|origin| origin == entry || Some(origin) == public)
            }
        };
        unusable("has an entry that is not exactly an origin, so sign-in from it is refused")
            .hint("write each as in https://app.north.example, with no `/` at its end")
            .when(!entries(text).all(can_match))
    });

pub(crate) const BASE_URL: Shape =
    shape("an http or https URL with no query", |text, _| base_url(text).map(drop));

pub(crate) const ORIGIN: Shape = shape("an origin, such as `https://north.example`", |text, _| {
    unusable("has a path, which OpenGeni's links leave out")
        .when(!path(&base_url(text)?).is_empty())
});

/// The address of OpenGeni's own API.
pub(crate) const SITE: Shape = shape("an address, such as `https://north.example`", |text, _| {
    adding(&["/v1"], &base_url(text)?)
});

pub(crate) const PUBLIC_SITE: Shape = shape(SITE.takes, |text, settings| {
    let url = base_url(text)?;
    unusable("has a path, which takes the place of /v1/auth, so sign-in is not found")
        .given(&[OPENGENI_PRODUCT_ACCESS_MODE])
        .when(settings.access.mode == ProductAccessMode::Managed && !path(&url).is_empty())?;
    adding(&["/v1"], &url)
});

pub(crate) const COLLECTOR: Shape = shape("a base URL, such as `http://otel:4318`", |text, _| {
    let url = base_url(text)?;
    adding(&["/v1", "/v1/traces", "/v1/metrics", "/v1/logs"], &url)?;
    // New Relic takes both protocols on both ports.
    unusable("has the port for gRPC, and OpenGeni sends its traces over HTTP")
        .when(url.port() == Some(4317) && !is_under(&url, &[".nr-data.net"]))
});

pub(crate) const RELEASES_URL: Shape = shape("a base URL, without /download", |text, _| {
    adding(&["/download", "/latest"], &base_url(text)?)
});

pub(crate) const KERNEL_URL: Shape =
    shape("a base URL, without /browsers", |text, _| adding(&["/browsers"], &base_url(text)?));

pub(crate) const MCP_URL: Shape = shape("an http or https URL", |text, _| {
    let url = web_url(text)?;
    wrong_path("has a prefix but no {workspaceId}, so OpenGeni replaces its whole path")
        .hint(END_OF_MCP_URL)
        .when(!text.contains("{workspaceId}") && url.path().find("/v1/").is_some_and(|at| at > 0))
});

pub(crate) const SANDBOX_MCP_URL: Shape = shape(MCP_URL.takes, |text, settings| {
    MCP_URL.judge(text, settings)?;
    let fails = |id| settings.sandbox_environment(&Env::default(), Some(&id)).is_err();
    wrong_path("does not end in /mcp, so no sandbox can be given Codemode's address")
        .hint(END_OF_MCP_URL)
        .when("workspace".parse().is_ok_and(fails))
});

pub(crate) const API_BASE: Shape =
    shape("the root of an API, such as `https://llm.example/v1`", |text, _| {
        api_base(&base_url(text)?)
    });

/// The catalog refuses a built-in provider's URL that does not parse, or that has a query.
pub(crate) const OPENAI_BASE: Shape = shape(API_BASE.takes, |text, settings| {
    let is_used = settings.models.provider == BuiltInProvider::OpenAi;
    js::url(js::trim(text)).filter(|_| is_used).map_or(Ok(()), |url| api_base(&url))
});

pub(crate) const AZURE_BASE: Shape =
    shape("a URL that ends in /openai/v1, or a deployment's", |text, settings| {
        let is_used = settings.models.provider == BuiltInProvider::Azure;
        let Some(url) = js::url(js::trim(text)).filter(|_| is_used) else { return Ok(()) };
        api_base(&url)?;
        wrong_path("is not set, although the base URL is that of a deployment")
            .wanting(&[OPENGENI_AZURE_OPENAI_API_VERSION])
            .given(&[OPENGENI_OPENAI_PROVIDER])
            .hint("set it, or end OPENGENI_AZURE_OPENAI_BASE_URL in /openai/v1")
            .when(is_under(&url, &AZURE_DOMAINS) && url.path().contains("/deployments/"))
    });

pub(crate) const AZURE_RESOURCE: Shape =
    shape("a resource, such as `https://north.openai.azure.com`", |text, _| {
        azure_resource(&base_url(text)?)
    });

pub(crate) const AZURE_ENDPOINT: Shape = shape(AZURE_RESOURCE.takes, |text, settings| {
    let is_used =
        settings.models.provider == BuiltInProvider::Azure && settings.azure.base_url.is_none();
    js::url(js::trim(text)).filter(|_| is_used).map_or(Ok(()), |url| azure_resource(&url))
});

/// The warning, about no variable yet, if calls under this base URL of a model API would fail.
///
/// ```
/// let url = "https://api.openai.com".parse()?;
/// assert_eq!(opengeni_settings::api_base_fault(&url).unwrap().hint(), "end that URL in /v1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn api_base_fault(url: &Url) -> Option<Diagnostic> {
    api_base(url).err().map(|fault| fault.finding(API_BASE))
}

fn api_base(url: &Url) -> Verdict {
    let path = path(url);
    not_web().when(!is_web(url))?;
    fault(&codes::ENDPOINT_IN_BASE_URL, "ends in the path of one call, not at the root of the API")
        .when(CALLS.iter().any(|call| path.ends_with(call)))?;
    wrong_path("has /v1 twice").hint("remove one of the two").when(path.ends_with("/v1/v1"))?;
    let is_openai = url.domain() == Some("api.openai.com") || is_under(url, &[".api.openai.com"]);
    wrong_path("has OpenAI's host without the path of its API")
        .hint("end that URL in /v1")
        .when(is_openai && path.split('/').nth(1) != Some("v1"))?;
    wrong_path("has an Azure host without the path of its API")
        .hint("end that URL in /openai/v1")
        .when(is_under(url, &AZURE_DOMAINS) && matches!(path, "" | "/v1"))
}

fn azure_resource(url: &Url) -> Verdict {
    not_web().when(!is_web(url))?;
    let has_openai = url.path().split('/').any(|segment| segment.eq_ignore_ascii_case("openai"));
    wrong_path("has a path, and OpenGeni adds /openai/deployments/… after it")
        .hint("give the resource's address alone, as in https://NAME.openai.azure.com")
        .when(has_openai || (is_under(url, &AZURE_DOMAINS) && !path(url).is_empty()))
}

/// For a URL to which a client adds a path that begins with one of `parts`.
pub(super) fn adding(parts: &[&str], url: &Url) -> Verdict {
    fault(&codes::ENDPOINT_IN_BASE_URL, "ends in a path that OpenGeni adds, so calls are not found")
        .hint("end the URL before that part")
        .when(parts.iter().any(|part| path(url).ends_with(part)))
}

pub(super) fn base_url(text: &str) -> Result<Url, Fault> {
    let url = web_url(text)?;
    unusable("has a query or fragment, which swallows the path that is added to it")
        .when(url.query().is_some() || url.fragment().is_some())?;
    Ok(url)
}

fn web_url(text: &str) -> Result<Url, Fault> {
    js::url(js::trim(text)).filter(is_web).ok_or(not_web())
}

fn not_web() -> Fault {
    fault(&codes::NOT_A_WEB_URL, "is not a web URL")
}

pub(crate) fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

pub(super) fn path(url: &Url) -> &str {
    url.path().trim_end_matches('/')
}

fn is_under(url: &Url, domains: &[&str]) -> bool {
    url.domain().is_some_and(|host| domains.iter().any(|domain| host.ends_with(domain)))
}

fn wrong_path(predicate: &'static str) -> Fault {
    fault(&codes::WRONG_API_PATH, predicate)
}
