//! A service's own variables, beside the settings.

use opengeni_config::{Config, Env, Report, Secret};
use serde::Deserialize;
use validator::Validate;

#[derive(Debug, Deserialize, Validate)]
struct Indexer {
    token: Secret,
    #[serde(default, alias = "workers")]
    #[validate(range(max = 64))]
    threads: u8,
    #[validate(url)]
    source: Option<String>,
    #[validate(length(min = 12))]
    salt: Option<String>,
    dry_run: Option<bool>,
    mode: Option<Mode>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Full,
    Delta,
}

fn load(variables: &[(&str, &str)]) -> Result<(Config, Indexer), Report> {
    let env: Env =
        variables.iter().map(|(name, value)| (format!("OPENGENI_{name}"), value)).collect();
    Config::load_with(&env, "OPENGENI_INDEXER_")
}

fn errors(variables: &[(&str, &str)]) -> Vec<String> {
    let report = load(variables).err().unwrap_or_default();
    assert!(!format!("{report}").contains("MARKER"), "{report}");
    report.errors().map(|error| error.message().replace("OPENGENI_", "")).collect()
}

#[test]
fn only_the_variables_of_its_fields_are_known() {
    let (config, indexer) = load(&[
        ("INDEXER_TOKEN", "t"),
        ("INDEXER_WORKERS", "4"),
        ("INDEXER_MODE", "delta"),
        ("INDEXER_DRY_RUN", " "),
        ("INDEXER_THREEDS", "9"),
        ("INDEXER_salt", "s"),
    ])
    .unwrap();
    assert_eq!(indexer.token.expose(), "t");
    assert_eq!((indexer.threads, indexer.mode, indexer.dry_run), (4, Some(Mode::Delta), None));
    let unknown: Vec<_> = config.warnings().iter().map(|it| &it.variables()[0]).collect();
    assert_eq!(unknown, ["OPENGENI_INDEXER_THREEDS", "OPENGENI_INDEXER_salt"]);
}

#[test]
fn every_value_that_does_not_parse_is_named_beside_the_settings() {
    assert_eq!(
        errors(&[
            ("INDEXER_THREADS", "MARKER"),
            ("INDEXER_MODE", "MARKER, expected MARKER"),
            ("INDEXER_DRY_RUN", "MARKER"),
            ("API_PORT", "0"),
        ]),
        [
            "API_PORT must be a port from 1 to 65535",
            "INDEXER_THREADS must be a whole number",
            "INDEXER_MODE must be `full` or `delta`",
            "INDEXER_DRY_RUN must be true or false",
            "INDEXER_TOKEN must be set",
        ]
    );
}

#[test]
fn a_broken_constraint_is_named_without_the_value() {
    assert_eq!(
        errors(&[
            ("INDEXER_TOKEN", "MARKER"),
            ("INDEXER_THREADS", "65"),
            ("INDEXER_SOURCE", "MARKER"),
            ("INDEXER_SALT", "MARKER"),
        ]),
        [
            "INDEXER_SALT must be at least 12 in length",
            "INDEXER_SOURCE must be a URL",
            "INDEXER_THREADS must be at most 64",
        ]
    );
}
