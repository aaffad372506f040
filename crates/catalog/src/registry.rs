//! Reads `OPENGENI_MODEL_PROVIDERS_JSON`.

use std::borrow::Cow;
use std::sync::Arc;

use opengeni_contracts::{Capabilities, Id, WireApi};
use opengeni_input::codes::{INVALID_FIELD, MISSING_KEY};
use opengeni_input::json::checks::{no_empty_entry, portable_names, single_line_values, slug};
use opengeni_input::json::{Entry, Node};
use opengeni_input::text::{is_identifier, quote};
use opengeni_input::{Diagnostic, Env, Map, Secret, Set, js};
use opengeni_pricing::{PriceList, Schedule};
use opengeni_settings::codes::DUPLICATE_ID;
use opengeni_settings::names::OPENGENI_CONTEXT_RESERVED_OUTPUT_TOKENS;
use serde::Deserialize;
use serde::de::IgnoredAny;
use validator::Validate;

use crate::defaults::Defaults;
use crate::fields::Fields;
use crate::limits::DeclaredLimits;
use crate::model::Declaration;
use crate::{Provider, ProviderKind, base_url, codes};

/// These follow from a provider's kind. An operator must not be able to move a bill by setting them.
const DERIVED_KEYS: &[&str] = &["billing", "credentialSource"];

/// Beside `pricing` rather than in it, a margin or a tier would be left off the bill.
const NOT_MODEL_KEYS: &[&str] = &["billing", "credentialSource", "inputTokenTiers", "marginBps"];

/// A provider of models that speaks one of OpenAI's protocols.
#[derive(Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Provider"))]
#[serde(rename_all = "camelCase")]
struct ProviderEntry {
    /// Its name in policies and allowlists: letters, digits, `-` and `_`.
    #[validate(custom(function = "slug"))]
    id: String,
    /// How it authenticates. The default is `api-key`.
    kind: Option<ProviderKind>,
    /// The name that people see. The default is its id.
    #[validate(length(min = 1))]
    label: Option<String>,
    /// The protocol that it speaks. The default is `chat`.
    api: Option<WireApi>,
    /// The root of its API, with no login, query or fragment.
    base_url: String,
    /// Its key. Prefer `apiKeyEnv`, which keeps the key out of this document.
    api_key: Option<String>,
    /// The variable that holds its key.
    api_key_env: Option<String>,
    /// Query parameters for every request.
    #[validate(custom(function = "portable_names"))]
    #[cfg_attr(
        feature = "schema",
        schemars(with = "Option<std::collections::BTreeMap<String, String>>")
    )]
    default_query: Option<Map<String, Secret>>,
    /// Headers for every request.
    #[validate(custom(function = "portable_names"), custom(function = "single_line_values"))]
    #[cfg_attr(
        feature = "schema",
        schemars(with = "Option<std::collections::BTreeMap<String, String>>")
    )]
    default_headers: Option<Map<String, Secret>>,
    /// The query parameters that are no secret. Their values go into each model's digest.
    public_default_query_names: Option<Vec<String>>,
    /// The headers that are no secret. Their values go into each model's digest.
    public_default_header_names: Option<Vec<String>>,
    /// Its models: at least one.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<ModelEntry>"))]
    #[expect(dead_code, reason = "they are read one by one, so that a faulty one costs no memory")]
    models: IgnoredAny,
}

/// A model on offer.
#[derive(Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Model"))]
#[serde(rename_all = "camelCase")]
struct ModelEntry {
    /// Its name in OpenGeni, usually `<provider>/<model>`.
    #[validate(length(min = 1))]
    id: String,
    /// The provider's own name for it. The default is its id.
    #[validate(length(min = 1))]
    upstream_model_id: Option<String>,
    /// Other names by which it can be asked for.
    #[validate(custom(function = "no_empty_entry"))]
    aliases: Option<Vec<String>>,
    /// The name that people see. The default is its id.
    #[validate(length(min = 1))]
    label: Option<String>,
    /// Its whole context window.
    #[validate(range(min = 1))]
    context_window_tokens: Option<u64>,
    /// The part of the window that input may fill.
    #[validate(range(min = 1))]
    effective_context_window_tokens: Option<u64>,
    /// The size at which its history is compacted.
    #[validate(range(min = 1))]
    auto_compact_token_limit: Option<u64>,
    /// How much of one tool's output it is shown.
    #[validate(range(min = 1))]
    tool_output_truncation_tokens: Option<u64>,
    /// Whether it takes the deployment's reasoning efforts.
    reasoning_effort: Option<bool>,
    /// Whether it may use the provider's web search.
    hosted_web_search: Option<bool>,
    /// All that it can do, in place of the two switches.
    #[validate(nested)]
    capabilities: Option<Box<Capabilities>>,
    /// Its price: plain rates, or a schedule with tiers.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Schedule>"))]
    #[expect(dead_code, reason = "`Schedule::read` tells its two shapes apart")]
    pricing: Option<IgnoredAny>,
}

/// The JSON Schema of `OPENGENI_MODEL_PROVIDERS_JSON`.
#[cfg(feature = "schema")]
pub fn registry_schema(generator: schemars::SchemaGenerator) -> schemars::Schema {
    generator.into_root_schema_for::<Vec<ProviderEntry>>()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Name {
    Id,
    Alias,
}

/// What has been read so far.
pub(crate) struct Registry<'a> {
    env: &'a Env,
    defaults: &'a Defaults,
    /// `None` if the setting that names it is faulty.
    built_in_provider: Option<&'a Id>,
    built_in_models: &'a Set<Id>,
    provider_ids: Set<Id>,
    pub(crate) providers: Vec<Arc<Provider>>,
    pub(crate) declarations: Vec<Declaration>,
    /// Includes the names of faulty models, which have no declaration.
    pub(crate) names: Map<Id, Name>,
    pub(crate) prices: PriceList,
    pub(crate) key_variables: Set<String>,
}

impl<'a> Registry<'a> {
    pub(crate) fn new(
        env: &'a Env,
        defaults: &'a Defaults,
        built_in_provider: Option<&'a Id>,
        built_in_models: &'a Set<Id>,
    ) -> Self {
        Self {
            env,
            defaults,
            built_in_provider,
            built_in_models,
            provider_ids: Set::default(),
            providers: Vec::new(),
            declarations: Vec::new(),
            names: Map::default(),
            prices: PriceList::default(),
            key_variables: Set::default(),
        }
    }

    pub(crate) fn read(&mut self, list: Node<'_>) {
        for node in list.items() {
            let provider = self.read_provider(node).map(Arc::new);
            if let Some(models) = node.get("models") {
                if models.is_empty_list() {
                    models.flag(&INVALID_FIELD, "must not be empty");
                }
                for node in models.items() {
                    let declaration = self.read_model(node, provider.as_ref());
                    self.declarations.extend(declaration);
                }
            }
            self.providers.extend(provider);
        }
    }

    fn read_provider(&mut self, node: Node<'_>) -> Option<Provider> {
        let mut entry = node.reserving(DERIVED_KEYS).read::<ProviderEntry>()?;
        let base_url = base_url::read(js::trim(&entry.base_url), |code, predicate| {
            entry.flag("/baseUrl", code, predicate);
        });
        let api_key = self.read_key(node, &entry);
        let written = (entry.default_headers.take(), entry.public_default_header_names.take());
        let headers = Fields::headers(&entry, written);
        let written = (entry.default_query.take(), entry.public_default_query_names.take());
        let query = Fields::query(&entry, written);

        let id = Id::new(&entry.id).filter(|_| entry.is_sound("/id"))?;
        if Some(&id) == self.built_in_provider {
            entry.flag("/id", &DUPLICATE_ID, "is the id of the built-in provider");
        } else if !self.provider_ids.insert(id.clone()) {
            entry.flag("/id", &DUPLICATE_ID, format!("repeats {}", quote(&id)));
        }
        let ProviderEntry { kind, label, api, .. } = entry.into_inner();
        let provider =
            Provider::new(id, kind.unwrap_or(ProviderKind::ApiKey), api.unwrap_or(WireApi::Chat));
        Some(Provider { label, base_url, api_key, headers, query, ..provider })
    }

    fn read_key(&mut self, node: Node<'_>, entry: &Entry<'_, ProviderEntry>) -> Option<Secret> {
        let variable = entry.api_key_env.as_deref();
        self.key_variables.extend(variable.map(str::to_owned));
        let inline = entry.api_key.as_deref().filter(|key| !key.is_empty());
        if inline.is_some_and(is_reference) {
            entry.flag("/apiKey", &codes::UNEXPANDED_KEY, "looks like a reference to a variable");
        }
        let found = inline.map(Ok).or_else(|| self.env.read(variable?).transpose());
        if let Some(Ok(key)) = found {
            return Some(key.into());
        }
        if !entry.is_sound("/apiKey") || !entry.is_sound("/apiKeyEnv") {
            return None;
        }
        let Some(variable) = variable else {
            node.flag(&MISSING_KEY, "needs an `apiKeyEnv` or an `apiKey`");
            return None;
        };
        let named = is_key_name(variable).then_some(variable);
        node.report(&codes::MISSING_PROVIDER_KEY, |code| {
            let state = if found.is_some() { "is not usable text" } else { "is not set" };
            let source = named.unwrap_or("a variable");
            Diagnostic::unmet(code, named, format!("takes its key from {source}, which {state}"))
        });
        None
    }

    fn read_model(
        &mut self,
        node: Node<'_>,
        provider: Option<&Arc<Provider>>,
    ) -> Option<Declaration> {
        let entry = node.reserving(NOT_MODEL_KEYS).read::<ModelEntry>()?;
        let pricing =
            node.get("pricing").filter(|_| entry.is_sound("/pricing")).map(Schedule::read);
        check_switches(&entry);
        let id = self.claim(&entry, &entry.id, None);
        let aliases = entry.aliases.iter().flatten().enumerate();
        let aliases =
            aliases.filter_map(|(index, alias)| self.claim(&entry, alias, Some(index))).collect();

        let (id, model) = (id?, entry.into_sound()?);
        let limits = DeclaredLimits {
            context_window_tokens: model.context_window_tokens,
            effective_context_window_tokens: model.effective_context_window_tokens,
            auto_compact_token_limit: model.auto_compact_token_limit,
            tool_output_truncation_tokens: model.tool_output_truncation_tokens,
        };
        if limits.context_window_tokens.is_some()
            && self.defaults.resolve(limits).input_budget_tokens == 0
        {
            let reserve = OPENGENI_CONTEXT_RESERVED_OUTPUT_TOKENS;
            node.flag_with(&codes::NO_ROOM_FOR_INPUT, &[reserve], || {
                format!("has a window that {reserve} fills")
            });
        }
        if let Some(schedule) = pricing {
            self.prices.set(id.clone(), schedule?);
        }
        let capabilities = match model.capabilities {
            Some(mut capabilities) => {
                capabilities.sort();
                capabilities.into()
            }
            None => self.defaults.capabilities(
                model.reasoning_effort == Some(true),
                model.hosted_web_search == Some(true),
            ),
        };
        Some(Declaration {
            upstream_id: model
                .upstream_model_id
                .as_deref()
                .and_then(Id::new)
                .unwrap_or_else(|| id.clone()),
            id,
            aliases,
            label: model.label,
            provider: Arc::clone(provider?),
            capabilities,
            limits,
        })
    }

    /// Takes a model's id, or its alias at some index, or reports who has that name.
    fn claim(
        &mut self,
        entry: &Entry<'_, ModelEntry>,
        name: &str,
        alias: Option<usize>,
    ) -> Option<Id> {
        // The built-in provider gives way to an alias and to an id with a slash, and to nothing else.
        let is_built_in =
            alias.is_none() && !name.contains('/') && self.built_in_models.contains(name);
        if !is_built_in && !self.names.contains_key(name) {
            let id = Id::new(name)?;
            self.names.insert(id.clone(), alias.map_or(Name::Id, |_| Name::Alias));
            return Some(id);
        }
        let pointer = alias.map_or(Cow::from("/id"), |index| format!("/aliases/{index}").into());
        if entry.is_sound(&pointer) {
            let owner = if is_built_in { "a built-in model" } else { "an earlier id or alias" };
            entry.flag(
                &pointer,
                &DUPLICATE_ID,
                format!("repeats {}, which is {owner}", quote(name)),
            );
        }
        None
    }
}

fn check_switches(entry: &Entry<'_, ModelEntry>) {
    let Some(capabilities) =
        entry.capabilities.as_ref().filter(|_| entry.is_sound("/capabilities"))
    else {
        return;
    };
    for (pointer, switch, runnable) in [
        ("/reasoningEffort", entry.reasoning_effort, capabilities.reasoning.runnable),
        (
            "/hostedWebSearch",
            entry.hosted_web_search,
            capabilities.hosted_tools.web_search.runnable,
        ),
    ] {
        if switch.is_some_and(|switch| switch != runnable) {
            entry.flag(pointer, &INVALID_FIELD, "contradicts what `capabilities` says is runnable");
        }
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
