//! Secrets that are still the text of an example.

use std::cell::LazyCell;

use opengeni_catalog::{Catalog, ProviderKind};
use opengeni_input::text::quote;
use opengeni_input::{Diagnostic, Env, Report, Secret, Set, js};
use opengeni_settings::names::*;
use opengeni_settings::{Settings, Variable};
use url::Url;

use crate::codes::PLACEHOLDER_SECRET;

/// The finding for a setting's text, about no variable yet.
pub(super) fn in_setting(variable: &Variable, text: &str) -> Option<Diagnostic> {
    let url = text.contains('@').then(|| Url::parse(text).ok()).flatten();
    if url.is_some_and(|url| url.password().is_some_and(is_placeholder)) {
        return Some(Diagnostic::new(&PLACEHOLDER_SECRET, [], "has a placeholder as its password"));
    }
    let warning = variable.is_secret.then(|| in_secret(text))??;
    let hint = variable.generator.map(|it| format!("replace it with the output of `{it}`"));
    Some(hint.into_iter().fold(warning, Diagnostic::with_hint))
}

pub(super) fn in_secret(text: &str) -> Option<Diagnostic> {
    is_placeholder(text)
        .then(|| Diagnostic::new(&PLACEHOLDER_SECRET, [], "is a placeholder, not a real secret"))
}

/// Reports those that stand inside a variable's JSON.
pub(super) fn check_documents(
    env: &Env,
    settings: &Settings,
    catalog: &Catalog,
    report: &mut Report,
) {
    let mut warn = |variable, role: &str| {
        let predicate = format!("has a placeholder as {role}");
        report.push_if_readable(Diagnostic::new(&PLACEHOLDER_SECRET, [variable], predicate));
    };
    let is_one = |secret: &Secret| is_placeholder(secret.expose());

    let from_variables = LazyCell::new(|| {
        env.iter()
            .filter(|(name, _)| catalog.reads_key_from(name))
            .map(|(_, key)| key)
            .collect::<Set<_>>()
    });
    for provider in
        catalog.providers().filter(|it| it.kind() == ProviderKind::ApiKey && !it.is_built_in())
    {
        if provider
            .api_key()
            .is_some_and(|key| is_one(key) && !from_variables.contains(key.expose().as_str()))
        {
            warn(OPENGENI_MODEL_PROVIDERS_JSON, &format!("the key of {}", quote(provider.id())));
        }
    }
    for server in &settings.mcp.servers {
        // Any other header may well be `example`.
        let is_credential = |name: &str| {
            ["auth", "key", "token"].iter().any(|it| name.to_ascii_lowercase().contains(it))
        };
        if server.headers.iter().flatten().any(|(name, value)| is_credential(name) && is_one(value))
        {
            warn(OPENGENI_MCP_SERVERS, &format!("a header of {}", quote(&server.id)));
        }
    }
    let integrations = &settings.integrations;
    if integrations.oauth_clients.values().filter_map(|it| it.client_secret.as_ref()).any(is_one) {
        warn(OPENGENI_INTEGRATIONS_OAUTH_CLIENTS_JSON, "a client's secret");
    }
    if integrations
        .social_oauth_clients
        .values()
        .filter_map(|it| it.client_secret.as_ref())
        .any(is_one)
    {
        warn(OPENGENI_SOCIAL_OAUTH_CLIENTS_JSON, "a client's secret");
    }
}

fn is_placeholder(text: &str) -> bool {
    let text = js::trim(text).to_ascii_lowercase();
    let words = || text.split(|c: char| !c.is_ascii_alphanumeric());
    let is_marker = |word: &str| {
        matches!(word, "changeme" | "changeit" | "replaceme" | "placeholder")
            || (word.len() > 2 && word.bytes().all(|b| b == b'x'))
    };
    let is_request = |pair| matches!(pair, ("change" | "replace", "me" | "this" | "with"));
    // A long key can hold a short word by chance, so those count only near the start.
    words().take(3).any(is_marker)
        || words().take(2).any(|word| matches!(word, "your" | "todo" | "dummy" | "example"))
            && !text.contains("://")
        || words().zip(words().skip(1)).any(is_request)
        || (text.starts_with('<') && text.ends_with('>'))
        || text.ends_with("...")
}
