//! What is declared, against the reference's own table and against itself.

use std::collections::BTreeSet;

use opengeni_config::settings::{Kind, Variable};
use opengeni_config::{Config, Env, codes};
use serde_json::{Value, json};

#[test]
fn the_settings_are_those_of_the_reference() {
    let table = std::fs::read_to_string("../../fixtures/settings.json").unwrap();
    let table: Vec<Value> = serde_json::from_str(&table).unwrap();
    assert_eq!((Variable::all().count(), table.len()), (228, 228));

    let defaults = Config::load(&Env::default()).unwrap();
    for row in table {
        let variable = Variable::named(row["variable"].as_str().unwrap()).unwrap();
        let (kind, detail) = match variable.kind {
            Kind::Text => ("string", Value::Null),
            Kind::Boolean => ("boolean", Value::Null),
            Kind::Integer { minimum } => ("integer", json!(minimum)),
            Kind::Port => ("integer", json!(1)),
            Kind::Ratio => ("ratio", Value::Null),
            Kind::Url => ("url", Value::Null),
            Kind::Keyword(words) => ("enum", json!(words)),
            Kind::List => ("list", Value::Null),
            Kind::Json => ("json", Value::Null),
        };
        assert_eq!(
            (&json!(kind), &detail),
            (&row["kind"], row.get("minimum").unwrap_or(&row["values"])),
            "{row}"
        );
        assert_eq!(
            json!(variable.fallbacks),
            row.get("fallbacks").cloned().unwrap_or(json!([])),
            "{row}"
        );
        assert_eq!(variable.is_secret, row["secret"] == true, "{row}");
        match &row["default"] {
            Value::Null => {}
            Value::String(text) => assert_eq!(variable.default, text, "{row}"),
            value => assert_eq!(&json!(defaults.get(variable.name)), value, "{row}"),
        }
    }
}

#[test]
fn the_default_instructions_keep_the_facts_that_workers_rely_on() {
    let config = Config::load(&Env::default()).unwrap();
    let template = &config.settings().agent.instructions_template;
    assert!(
        template.contains("repos/<host>/<owner>/<repo>") && template.contains("files/<file-id>/")
    );
    assert!(template.ends_with(opengeni_config::settings::CORE_PLACEHOLDER));
}

#[test]
fn no_two_codes_share_a_name() {
    assert_eq!(
        codes::all().map(|code| code.name).collect::<BTreeSet<_>>().len(),
        codes::all().count()
    );
}

#[test]
fn a_config_can_be_shared_between_threads() {
    let config = Config::load(&Env::default()).unwrap();
    let shared = config.clone();
    assert_eq!(
        std::thread::spawn(move || shared.settings().api.port).join().unwrap(),
        config.settings().api.port
    );
}
