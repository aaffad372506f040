//! Settings as they may be printed.

use opengeni_config::catalog::Catalog;
use opengeni_config::pricing::Schedule;
use opengeni_config::settings::names::*;
use opengeni_config::settings::{Kind, Value as Setting, Variable};
use opengeni_config::{Config, Env, Secret, UrlText};
use serde::Serialize;
use serde_json::{Value, json};

use crate::workload::Workload;

/// A setting's effective value, with its secrets masked, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shown {
    /// The value, or a word in angle brackets for one that is secret, invalid or unknown.
    pub value: Value,
    /// Where it came from, such as `prod.env:3` or `default`.
    pub source: String,
    /// Whether it does not keep its default.
    #[serde(skip)]
    pub is_set: bool,
}

impl Workload {
    /// A setting as it may be printed.
    pub fn show(&self, variable: &Variable) -> Shown {
        if let Some(supplier) = self.supplier(variable.name) {
            return Shown { value: json!("<unknown>"), source: supplier.to_owned(), is_set: true };
        }
        let is_set = |name: &&str| self.is_rejected(name) || self.env().non_blank(name).is_some();
        let Some(name) = variable.names().find(is_set) else {
            let source = match self.may_supply(variable.name) {
                Some(source) => format!("unknown: the default, unless {source} sets it"),
                None => "default".to_owned(),
            };
            return Shown { value: effective(self.config(), variable), source, is_set: false };
        };
        let value = if self.is_rejected(name) {
            json!("<invalid>")
        } else if self.is_masked(name)
            || repeats_a_secret(name, self.env())
            || may_hold_an_assignment(variable, self.env())
        {
            json!(Secret::MASK)
        } else {
            match self.config().settings().get(variable.name) {
                // Some URLs go unchecked until they are used, and this may be a key in the wrong place.
                Some(Setting::Url(url))
                    if name != OPENGENI_TEMPORAL_HOST && url.parse().is_none() =>
                {
                    json!("<not a URL>")
                }
                _ => with_redacted_urls(effective(self.config(), variable)),
            }
        };
        let origin = self.environment.origin(name);
        let source = origin.map_or("environment".to_owned(), ToString::to_string);
        let alias = if name == variable.name { String::new() } else { format!(", as {name}") };
        Shown { value, source: source + &alias, is_set: true }
    }
}

/// As when a store's user name and password are the same word.
fn repeats_a_secret(name: &str, env: &Env) -> bool {
    let mut secrets = Variable::all().filter(|it| it.is_secret).filter_map(|it| it.find(env));
    secrets.any(|(_, secret)| env.get(name) == Some(secret))
}

/// A warning needs more evidence than this, but a name or a list has no need of a `=`.
fn may_hold_an_assignment(variable: &Variable, env: &Env) -> bool {
    let is_prose = [OPENGENI_AGENT_INSTRUCTIONS_TEMPLATE, OPENGENI_CORS_ALLOW_ORIGIN_REGEX]
        .contains(&variable.name);
    let has_one = |(_, text): (&str, &str)| text.trim_end_matches('=').contains('=');
    matches!(variable.kind, Kind::Text | Kind::List)
        && !is_prose
        && variable.find(env).is_some_and(has_one)
}

/// Any text can be a URL with a login, even a table's key.
fn with_redacted_urls(value: Value) -> Value {
    match value {
        Value::String(text) => show_text(&text).into(),
        Value::Array(items) => items.into_iter().map(with_redacted_urls).collect(),
        Value::Object(table) => {
            let key =
                |key: String| if key.contains("://") { UrlText::from(key).redacted() } else { key };
            table.into_iter().map(|(name, value)| (key(name), with_redacted_urls(value))).collect()
        }
        other => other,
    }
}

/// `text`, with any URL in it that has a login redacted.
pub fn show_text(text: &str) -> String {
    let word = |word: &str| {
        let (url, space) = word.split_at(word.trim_end().len());
        let has_login = url.split_once("://").is_some_and(|(_, rest)| rest.contains('@'));
        if has_login { UrlText::from(url).redacted() + space } else { word.to_owned() }
    };
    text.split_inclusive(char::is_whitespace).map(word).collect()
}

/// The settings hold the registry and the price tables as text, so those come from their readers.
fn effective(config: &Config, variable: &Variable) -> Value {
    match variable.name {
        OPENGENI_MODEL_PROVIDERS_JSON => registry(config.catalog()),
        OPENGENI_MODEL_PRICING_JSON => {
            let prices = config.catalog().prices();
            let rates = |model: &str| json!(prices.get(model).map(Schedule::default_rates));
            let table = config.settings().models.price_overrides.read(|table| {
                let entries = table.entries().into_iter().flatten();
                entries.map(|(model, _)| (model, rates(model))).collect()
            });
            table.into_value().unwrap_or_default()
        }
        OPENGENI_SANDBOX_WARM_RATE_MICROS_PER_SECOND_JSON => json!(config.warm_rates()),
        name => json!(config.settings().get(name)),
    }
}

/// The registry's providers, each with the ids of its models.
fn registry(catalog: &Catalog) -> Value {
    let mut entries = Vec::new();
    for models in catalog.models().chunk_by(|a, b| a.provider().id() == b.provider().id()) {
        let provider = models[0].provider();
        if let Value::Object(mut entry) = json!(provider)
            && !provider.is_built_in()
        {
            entry.retain(|key, _| !["billing", "builtin", "credentialSource"].contains(&&**key));
            entry.insert("models".into(), models.iter().map(|it| it.id().as_str()).collect());
            entries.push(entry);
        }
    }
    entries.into()
}
