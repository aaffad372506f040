//! The strict reader, on a type of its own.

use opengeni_input::json::{self, Entry, nullable};
use opengeni_input::{Map, Report};
use serde::Deserialize;
use validator::Validate;

#[derive(Debug, PartialEq, Deserialize, Validate)]
#[serde(rename_all = "camelCase")]
struct Shape {
    #[validate(length(min = 1))]
    name: String,
    #[validate(range(max = 9))]
    retry_count: Option<u64>,
    #[serde(deserialize_with = "nullable")]
    owner: Option<String>,
    tags: Option<Map<String, bool>>,
}

fn read(text: &str) -> (Option<Shape>, Vec<String>) {
    let mut report = Report::default();
    let shape =
        report.accept("V", json::read(text, |node| node.read().and_then(Entry::into_sound)));
    (shape.flatten(), report.diagnostics().iter().map(ToString::to_string).collect())
}

#[test]
fn it_reads_as_javascript_does() {
    let (shape, findings) =
        read(r#"{"name": 1, "n\u0061me": "a", "retryCount": 0.3e1, "owner": null}"#);
    assert_eq!(
        shape,
        Some(Shape { name: "a".into(), retry_count: Some(3), owner: None, tags: None })
    );
    assert_eq!(findings, [""; 0]);
}

#[test]
fn every_fault_is_reported_once_and_without_its_value() {
    let (_, findings) =
        read(r#"{"name": ["hunter2"], "retryCount": 77, "tags": {"hunter2": 1}, "hunter2": 0}"#);
    assert_eq!(
        findings,
        [
            "error[wrong-type]: V at /name must be text, not a list",
            "error[missing-key]: V at /owner is missing",
            "error[wrong-type]: V at /tags must be true or false, not a number",
            "warning[unknown-key]: V has an unknown key in position 4",
            "error[invalid-field]: V at /retryCount must be at most 9",
        ]
    );
}

#[test]
fn a_near_miss_counts_only_for_a_key_that_is_lacking() {
    let with = |keys| read(&format!(r#"{{"name": "a", "owner": null, {keys}}}"#)).1;
    assert_eq!(
        with(r#""retry_counts": 1"#),
        ["error[misspelt-key]: V at /retryCount is misspelt: write `retryCount`"]
    );
    assert_eq!(
        with(r#""retry_counts": 1, "retryCount": 1"#),
        ["warning[unknown-key]: V has an unknown key in position 3"]
    );
}

#[test]
fn syntax_errors_name_their_cause() {
    for (text, cause) in [
        ("\u{feff}{}", "it starts with a byte order mark"),
        ("'{}'", "it starts with a single quote"),
        ("{", "it ends too early"),
        ("[1,]", "trailing comma at line 1 column 4"),
        ("hunter2", "expected value at line 1 column 1"),
    ] {
        assert_eq!(read(text).1, [format!("error[invalid-json]: V is not valid JSON: {cause}")]);
    }
}

#[test]
fn nesting_stops_at_128_levels() {
    let nested =
        |levels| json::read(&("[".repeat(levels) + &"]".repeat(levels)), |_| ()).into_result();
    assert!(nested(128).is_ok());
    assert!(nested(129).is_err());
    assert!(nested(1_000_000).unwrap_err().to_string().contains("deeper than 128 levels"));
}

#[test]
fn faults_past_the_cap_are_counted() {
    let text = format!("[{}0]", "0,".repeat(999));
    let report = json::read(&text, |list| list.items().for_each(|item| drop(item.read::<Shape>())))
        .into_result()
        .unwrap_err();
    assert_eq!((report.diagnostics().len(), report.omitted()), (100, 900));
}

#[test]
fn serde_jsons_private_key_is_no_number() {
    let (_, findings) = read(
        r#"{"name": "a", "owner": null, "retryCount": {"$serde_json::private::Number": "1"}}"#,
    );
    assert_eq!(
        findings,
        ["error[wrong-type]: V at /retryCount must be a whole number, not an object"]
    );
}
