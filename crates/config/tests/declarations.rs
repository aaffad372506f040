//! What is declared, against the reference's own table and against itself.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use std::collections::BTreeSet;

use opengeni_config::input::Keyword;
use opengeni_config::settings::{Bounds, Codex, Kind, Variable};
use opengeni_config::{Config, Env, Release, codes};
use serde_json::{Value, json};

fn env(release: Release, variables: &[(&str, &str)]) -> Env {
    [(Release::VARIABLE, release.as_str())].iter().chain(variables).copied().collect()
}

fn table(release: Release) -> Vec<Value> {
    let path = match release {
        Release::V0_6_9 => "../../fixtures/0.6.9/settings.json",
        Release::V0_18_0 => "../../fixtures/0.18.0/settings.json",
    };
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Text => "string",
        Kind::Boolean => "boolean",
        Kind::Integer | Kind::Port => "integer",
        Kind::Ratio => "ratio",
        Kind::Url => "url",
        Kind::Keyword(_) => "enum",
        Kind::List => "list",
        Kind::Json => "json",
    }
}

fn assert_bounds(bounds: Bounds, row: &Value) {
    let [least, most] = ["minimum", "maximum"].map(|key| row[key].as_f64());
    match bounds {
        Bounds::None => {
            assert!(
                ["minimum", "maximum", "maxLength", "pattern"].iter().all(|key| row[key].is_null()),
                "{row}"
            );
        }
        Bounds::Whole { minimum, maximum } => {
            // The reference finds out that a port is too high only when it listens.
            let maximum = maximum.filter(|&maximum| maximum != 65_535);
            assert_eq!(json!([minimum, maximum]), json!([row["minimum"], row["maximum"]]), "{row}");
        }
        Bounds::Fraction { minimum, maximum } => {
            assert_eq!((minimum, Some(maximum)), (least, most), "{row}");
        }
        Bounds::Length(longest) => assert_eq!(json!(longest), row["maxLength"], "{row}"),
        _ => assert_eq!(row["kind"], "string"),
    }
}

#[test]
fn the_settings_are_those_of_the_reference() {
    for &release in Release::ALL {
        let table = table(release);
        let names: BTreeSet<_> =
            table.iter().map(|row| row["variable"].as_str().unwrap()).collect();
        assert_eq!(Variable::all_in(release).map(|it| it.name).collect::<BTreeSet<_>>(), names);

        let defaults = Config::load(&env(release, &[])).unwrap();
        for row in &table {
            let variable = Variable::named(row["variable"].as_str().unwrap()).unwrap();
            assert_eq!(kind_name(variable.kind), row["kind"], "{row}");
            assert_bounds(variable.bounds(release), row);
            if let Kind::Keyword(_) = variable.kind {
                assert_eq!(variable.words(release).collect::<Value>(), row["values"], "{row}");
            }
            let fallbacks = row.get("fallbacks").cloned().unwrap_or(json!([]));
            assert_eq!(json!(variable.fallbacks), fallbacks, "{row}");
            // The secrets inside a document are masked one by one.
            assert_eq!(
                variable.is_secret,
                row["secret"] == true && variable.kind != Kind::Json,
                "{row}"
            );
            match &row["default"] {
                Value::Null => {}
                Value::String(text) => assert_eq!(variable.default(release), text, "{row}"),
                value => assert_eq!(&json!(defaults.settings().get(variable.name)), value, "{row}"),
            }
        }
    }
}

#[test]
fn the_example_of_each_pattern_loads() {
    for variable in Variable::all() {
        for release in variable.releases() {
            if let Bounds::Pattern(pattern) = variable.bounds(release) {
                Config::load(&env(release, &[(variable.name, pattern.example)])).unwrap();
            }
        }
    }
}

#[test]
fn a_section_alone_follows_the_release() {
    let searches = |release| Codex::load(&env(release, &[])).unwrap().tool_search_enabled;
    assert_eq!([Release::V0_6_9, Release::V0_18_0].map(searches), [false, true]);

    let report = Codex::load(&Env::from_iter([(Release::VARIABLE, "0.12.1")])).unwrap_err();
    assert_eq!(
        report.errors().next().unwrap().message(),
        "OPENGENI_CONFIG_RELEASE must be one of: 0.6.9, 0.18.0"
    );
}

#[test]
fn a_variable_of_another_release_is_not_read() {
    let name = "OPENGENI_ANALYTICS_ENABLED";
    let config = Config::load(&Env::from_iter([(name, "perhaps")])).unwrap();
    assert_eq!(config.settings().get(name), None);
    assert!(config.warnings()[0].hint().contains("OPENGENI_CONFIG_RELEASE=0.18.0"));
}

#[test]
fn the_default_instructions_keep_the_facts_that_workers_rely_on() {
    for (release, files) in [(Release::V0_6_9, " files/"), (Release::V0_18_0, " .opengeni/files/")]
    {
        let config = Config::load(&env(release, &[])).unwrap();
        let template = &config.settings().agent.instructions_template;
        assert!(template.contains("repos/<host>/<owner>/<repo>"));
        assert!(template.contains(&format!("{files}<file-id>/")));
        assert!(template.ends_with(opengeni_config::settings::CORE_PLACEHOLDER));
    }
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
