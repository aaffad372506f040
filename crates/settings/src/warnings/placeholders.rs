//! Secrets that are still the text of an example.

use opengeni_input::text::may_name_a_credential;
use opengeni_input::{Diagnostic, Report, Secret, js};
use url::Url;

use crate::codes::PLACEHOLDER_SECRET;
use crate::names::*;
use crate::{Settings, Variable};

/// The finding for a setting's text, about no variable yet.
pub(super) fn in_setting(variable: &Variable, text: &str) -> Option<Diagnostic> {
    let url = text.contains('@').then(|| Url::parse(text).ok()).flatten();
    if url.is_some_and(|url| url.password().is_some_and(is_placeholder)) {
        return Some(Diagnostic::new(&PLACEHOLDER_SECRET, [], "has a placeholder as its password"));
    }
    if !variable.is_secret || !is_placeholder(text) {
        return None;
    }
    let warning = Diagnostic::new(&PLACEHOLDER_SECRET, [], "is a placeholder, not a real secret");
    Some(match variable.generator() {
        Some(command) => warning.with_hint(format!("replace it with the output of `{command}`")),
        None => warning,
    })
}

/// Reports those that stand inside a variable's JSON.
pub(super) fn check_documents(settings: &Settings, report: &mut Report) {
    let Settings { mcp, integrations, .. } = settings;
    let is_one = |secret: &Secret| is_placeholder(secret.expose());
    let warning = |variable, predicate| Diagnostic::new(&PLACEHOLDER_SECRET, [variable], predicate);
    for server in &mcp.servers {
        // Any other header may well be `example`.
        let mut headers = server.headers.iter().flatten();
        if headers.any(|(name, value)| may_name_a_credential(name) && is_one(value)) {
            let warning = warning(OPENGENI_MCP_SERVERS, "has a placeholder as a header of ");
            report.push_if_readable(warning.quoting(OPENGENI_MCP_SERVERS, &server.id));
        }
    }
    let predicate = "has a placeholder as a client's secret";
    if integrations.oauth_clients.values().flat_map(|it| &it.client_secret).any(is_one) {
        report.push_if_readable(warning(OPENGENI_INTEGRATIONS_OAUTH_CLIENTS_JSON, predicate));
    }
    if integrations.social_oauth_clients.values().flat_map(|it| &it.client_secret).any(is_one) {
        report.push_if_readable(warning(OPENGENI_SOCIAL_OAUTH_CLIENTS_JSON, predicate));
    }
}

fn is_placeholder(text: &str) -> bool {
    let text = js::trim(text).to_ascii_lowercase();
    let words = || text.split(|c: char| !c.is_ascii_alphanumeric());
    let is_marker = |word: &str| {
        matches!(word, "changeme" | "changeit" | "replaceme" | "placeholder")
            || (word.len() > 2 && word.bytes().all(|b| b == b'x'))
    };
    let is_example = |word| matches!(word, "your" | "todo" | "dummy" | "example");
    let is_request = |pair| matches!(pair, ("change" | "replace", "me" | "this" | "with"));
    // A long key can hold a short word by chance, so those count only near the start.
    words().take(3).any(is_marker)
        || (words().take(2).any(is_example) && !text.contains("://"))
        || words().zip(words().skip(1)).any(is_request)
        || (text.starts_with('<') && text.ends_with('>'))
        || text.ends_with("...")
}
