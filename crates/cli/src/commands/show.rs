use opengeni_config::input::Map;
use opengeni_config::input::text::escape;
use opengeni_config::settings::names::OPENGENI_TEMPORAL_HOST;
use opengeni_config::settings::{Settings, Value as Setting, Variable};
use opengeni_config::{Env, Secret};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Verdict;
use crate::args::Inputs;
use crate::loaded::{Loaded, Service};
use crate::output::{Output, list, say};

const LONGEST_TEXT: usize = 200;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Leave out the settings that keep their default
    #[arg(long)]
    only_set: bool,
}

/// A setting as it may be printed.
#[derive(Serialize)]
pub(super) struct Shown {
    pub(super) value: Value,
    source: String,
    #[serde(skip)]
    is_set: bool,
}

pub(crate) fn run(args: &Args, inputs: &Inputs, out: &mut Output) -> anyhow::Result<Verdict> {
    let loaded = Loaded::new(inputs)?;
    let release = loaded.first.config.release();
    let shown = |variables: &'static [Variable]| {
        let all = variables
            .iter()
            .filter(|it| it.is_in(release))
            .map(|variable| (variable.name, Shown::new(&loaded.first, variable)));
        all.filter(|(_, shown)| !args.only_set || shown.is_set).collect::<Vec<_>>()
    };
    let sections =
        Settings::SECTIONS.iter().map(|section| (section.name, shown(section.variables)));
    if out.is_json() {
        out.json(&sections.flat_map(|(_, settings)| settings).collect::<Map<_, _>>())?;
    } else {
        for (section, settings) in sections.filter(|(_, settings)| !settings.is_empty()) {
            out.heading(section);
            for (name, Shown { value, source, .. }) in settings {
                say!(out, "  {name} = {}  [{}]", escape(&as_text(&value)), escape(&source));
            }
        }
    }
    loaded.mention_the_rest();
    Ok(Verdict::of(!loaded.has_errors()))
}

impl Shown {
    pub(super) fn new(
        Service { environment, config, rejected }: &Service,
        variable: &Variable,
    ) -> Self {
        if let Some(supplier) = environment.supplier(variable.name) {
            return Self { value: json!("<unknown>"), source: supplier.to_owned(), is_set: true };
        }
        let is_set =
            |name: &&str| rejected.contains(*name) || environment.env.non_blank(name).is_some();
        let Some(name) = variable.names().find(is_set) else {
            let source = match environment.may_supply(variable.name) {
                Some(source) => format!("unknown: the default, unless {source} sets it"),
                None => "default".to_owned(),
            };
            return Self { value: json!(config.get(variable.name)), source, is_set: false };
        };
        let value = if rejected.contains(name) {
            json!("<invalid>")
        } else if environment.embeds_secret(name) || repeats_a_secret(name, &environment.env) {
            json!(Secret::MASK)
        } else {
            match config.get(variable.name) {
                // Some URLs go unchecked until they are used, and this may be a key in the wrong place.
                Some(Setting::Url(url))
                    if name != OPENGENI_TEMPORAL_HOST && url.parse().is_none() =>
                {
                    json!("<not a URL>")
                }
                value => json!(value),
            }
        };
        let alias = if name == variable.name { String::new() } else { format!(", as {name}") };
        Self { value, source: environment.source(name) + &alias, is_set: true }
    }
}

/// As when a store's user name and password are the same word.
fn repeats_a_secret(name: &str, env: &Env) -> bool {
    let mut secrets = Variable::all().filter(|it| it.is_secret).filter_map(|it| it.find(env));
    secrets.any(|(_, secret)| env.get(name) == Some(secret))
}

/// One line for a person. JSON output has the whole value.
pub(super) fn as_text(value: &Value) -> String {
    let text = match value {
        Value::Null => "(unset)".to_owned(),
        Value::String(text) if !text.is_empty() && text.trim() == text => text.clone(),
        Value::Array(items) if !items.is_empty() && !items.iter().any(Value::is_object) => {
            list(items.iter().map(as_text))
        }
        _ => value.to_string(),
    };
    text.char_indices()
        .nth(LONGEST_TEXT)
        .map(|(end, _)| format!("{}…", &text[..end]))
        .unwrap_or(text)
}
