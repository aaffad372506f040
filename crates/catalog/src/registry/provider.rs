//! Reads one provider of the registry, apart from its models.

use opengeni_contracts::{Id, WireApi};
use opengeni_input::codes::{INVALID_FIELD, MISPLACED_KEY, MISSING_KEY};
use opengeni_input::json::{Node, Object, Read};
use opengeni_input::text::is_identifier;
use opengeni_input::{Diagnostic, Secret, UrlText, js};
use opengeni_settings::codes::DUPLICATE_ID;
use opengeni_settings::names::OPENGENI_MODEL_PROVIDERS_JSON;

use super::Registry;
use crate::fields::Fields;
use crate::{Provider, ProviderKind, base_url, codes};

/// The keys of a registry's provider that can hold a credential, or that name one. An anonymous
/// provider may have none.
pub const CREDENTIAL_KEYS: &[&str] = &[
    "apiKey",
    "apiKeyEnv",
    "defaultHeaders",
    "defaultQuery",
    "publicDefaultHeaderNames",
    "publicDefaultQueryNames",
];

impl Registry<'_> {
    pub(super) fn read_provider(&mut self, node: Node<'_>, object: &Object<'_>) -> Read<Provider> {
        let id = object.required("id", |node| self.claim_provider_id(node));
        let kind = object
            .optional("kind", |node| self.read_kind(node))
            .map(|it| it.unwrap_or(ProviderKind::ApiKey));
        let label = object.optional("label", Node::filled_text);
        let api = object.optional("api", Node::word);
        let base_url = object.required("baseUrl", read_base_url);
        let (api_key, headers, query) = if kind == Ok(ProviderKind::Anonymous) {
            refuse_credentials(node);
            (Ok(None), Ok(Fields::default()), Ok(Fields::default()))
        } else {
            let needs_key = kind == Ok(ProviderKind::ApiKey)
                || (kind == Ok(ProviderKind::CodexSubscription)
                    && self.defaults.features().codex_needs_key);
            (self.read_key(node, object, needs_key), Fields::headers(object), Fields::query(object))
        };

        // Its models are still worth checking if only these are faulty, and the load fails anyway.
        Ok(Provider {
            label: label.ok().flatten().map(|label| label.to_owned().into()),
            base_url: base_url.ok(),
            api_key: api_key.ok().flatten(),
            headers: headers.unwrap_or_default(),
            query: query.unwrap_or_default(),
            ..self.defaults.provider(id?, kind?, api?.unwrap_or(WireApi::Chat))
        })
    }

    fn claim_provider_id(&mut self, node: Node<'_>) -> Read<Id> {
        node.slug()?;
        let id = Id::read(node)?;
        if Some(&id) == self.built_in_provider {
            node.flag(&DUPLICATE_ID, "is the id of the built-in provider");
        } else if !self.provider_ids.insert(id.clone()) {
            node.flag_with(&DUPLICATE_ID, |code| {
                Diagnostic::new(code, [], "repeats ").quoting(OPENGENI_MODEL_PROVIDERS_JSON, &id)
            });
        }
        Ok(id)
    }

    fn read_kind(&self, node: Node<'_>) -> Read<ProviderKind> {
        let kind: ProviderKind = self.defaults.release.read_word(node)?;
        if !kind.is_declarable() {
            node.flag_with(&INVALID_FIELD, |code| {
                Diagnostic::new(
                    code,
                    [],
                    format!("is `{kind}`, which only OpenGeni itself may declare"),
                )
                .with_hint("write `api-key`, `anonymous` or `codex-subscription`")
            });
        }
        Ok(kind)
    }

    fn read_key(
        &mut self,
        node: Node<'_>,
        object: &Object<'_>,
        is_needed: bool,
    ) -> Read<Option<Secret>> {
        let inline = object.optional("apiKey", |node| {
            let key = node.unmasked_text()?;
            if is_reference(key) {
                node.flag(&codes::UNEXPANDED_KEY, "looks like a reference to a variable");
            }
            Ok(key)
        });
        let variable = object.optional("apiKeyEnv", Node::text)?;
        if let Some(name) = variable.filter(|name| !self.key_variables.contains(*name)) {
            self.key_variables.insert(name.to_owned());
        }
        let inline = inline?.filter(|key| !key.is_empty());
        let found = inline.map(Ok).or_else(|| self.env.read(variable?).transpose());
        match (found, variable) {
            (Some(Ok(key)), _) => Ok(Some(key.into())),
            _ if !is_needed => Ok(None),
            (_, None) => Err(node.refuse(&MISSING_KEY, "needs an `apiKeyEnv` or an `apiKey`")),
            (found, Some(variable)) => {
                Err(node.refuse_with(&codes::MISSING_PROVIDER_KEY, |code| {
                    let named = is_key_name(variable).then_some(variable);
                    let state = if found.is_some() { "is not usable text" } else { "is not set" };
                    let source = named.unwrap_or("a variable");
                    let error = Diagnostic::unmet(
                        code,
                        named,
                        format!("takes its key from {source}, which {state}"),
                    );
                    match named {
                        Some(name) => error.with_hint(format!(
                            "set {name}; a server that checks no key takes any text"
                        )),
                        None => error,
                    }
                }))
            }
        }
    }
}

fn read_base_url(node: Node<'_>) -> Read<UrlText> {
    let url = base_url::parse(js::trim(node.text()?))
        .map_err(|fault| node.refuse(&codes::INVALID_BASE_URL, fault))?;
    if let Some(fault) = opengeni_settings::api_base_fault(&url) {
        node.flag_with(fault.code(), |_| fault);
    }
    Ok(String::from(url).into())
}

fn refuse_credentials(provider: Node<'_>) {
    for node in CREDENTIAL_KEYS.iter().filter_map(|key| provider.get(key)) {
        node.flag_with(&MISPLACED_KEY, |code| {
            Diagnostic::new(code, [], "is not allowed on an anonymous provider")
                .with_hint("remove it, or make the provider's `kind` `api-key`")
        });
    }
}

fn is_reference(key: &str) -> bool {
    key.strip_prefix('$').is_some_and(|name| is_identifier(name.trim_matches(['{', '}', '(', ')'])))
}

/// Whether `name` is safe to print: it follows the convention for variables that hold keys.
fn is_key_name(name: &str) -> bool {
    name.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
        && name.split('_').any(|word| matches!(word, "KEY" | "APIKEY" | "TOKEN" | "PAT"))
}
