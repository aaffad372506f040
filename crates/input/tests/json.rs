//! The JSON readers, on a type of their own.

use opengeni_input::json::{self, Keys, Node, Read};
use opengeni_input::{Report, Secret};

#[derive(Debug, PartialEq)]
struct Shape {
    name: String,
    retry_count: Option<u64>,
    owner: Option<String>,
    tags: Option<usize>,
}

fn shape(node: Node<'_>) -> Read<Shape> {
    let object = node.object(Keys::new(&["name", "retryCount", "owner", "tags"]))?;
    let name = object.required("name", Node::filled_text);
    let retry_count = object.optional("retryCount", Node::positive);
    let owner = object.required("owner", |node| node.nullable(Node::text));
    let tags = object.optional("tags", Node::secrets);
    Ok(Shape {
        name: name?.to_owned(),
        retry_count: retry_count?,
        owner: owner?.map(str::to_owned),
        tags: tags?.map(|tags| tags.len()),
    })
}

fn read(text: &str) -> (Option<Shape>, Vec<String>) {
    let mut report = Report::default();
    let shape = report.accept("V", json::read(text, shape).and_then(Result::ok));
    (shape, report.diagnostics().iter().map(ToString::to_string).collect())
}

#[test]
fn masking_hides_the_keys_of_a_table_and_keeps_those_of_the_schema() {
    let reading = json::read(r#"{"prices": {"a/sk-1": {"rate": true}}}"#, |root| {
        for entry in root.get("prices").unwrap().entries().unwrap().values() {
            entry.get("rate").unwrap().whole().unwrap_err();
        }
    });
    let mut report = opengeni_input::Report::default();
    report.accept("TABLE", reading);
    let finding = &report.diagnostics()[0];
    assert_eq!(finding.masked(|name| name == "OTHER").path(), "/prices/a~1sk-1/rate");
    assert_eq!(finding.masked(|name| name == "TABLE").path(), "/prices/<redacted>/rate");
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
        read(r#"{"name": ["hunter2"], "retryCount": 0, "tags": {"hunter2": 1}, "hunter2": 0}"#);
    assert_eq!(
        findings,
        [
            "warning[unknown-key]: V has an unknown key in position 4",
            "error[wrong-type]: V at /name must be text, not a list",
            "error[invalid-field]: V at /retryCount must be at least 1",
            "error[missing-key]: V at /owner is missing",
            "error[wrong-type]: V at /tags must have only text as values",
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
    let innermost =
        |value| json::read(&format!("{}{value}{}", "[".repeat(128), "]".repeat(128)), |_| ());
    assert!(innermost("0.5").into_result().is_ok());
    assert!(innermost("{}").into_result().is_err());
    assert!(nested(1_000_000).unwrap_err().to_string().contains("deeper than 128 levels"));
}

#[test]
fn faults_past_the_cap_are_counted() {
    let text = format!("[{}0]", "0,".repeat(999));
    let report = json::read(&text, |list| list.list(shape)).into_result().unwrap_err();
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

#[test]
fn a_pointer_hides_the_login_of_a_key() {
    let text = r#"{"https://ops:hunter2@login.example": 7, "a/b": [0, 7]}"#;
    let reading = json::read(text, |node| {
        for value in node.entries().unwrap().into_values() {
            value.names().unwrap_err();
        }
    });
    let report = reading.into_result().unwrap_err();
    let paths: Vec<_> = report.errors().map(|error| error.path().to_owned()).collect();
    assert_eq!(paths, ["/https:~1~1<redacted>@login.example", "/a~1b/0", "/a~1b/1"]);
}

#[test]
fn a_masked_secret_does_not_load_again() {
    let shown = serde_json::to_string(&Secret::from("hunter2")).unwrap();
    assert!(serde_json::from_str::<Secret>(&shown).is_err());
    assert_eq!(serde_json::from_str::<Secret>("\"hunter2\"").unwrap().expose(), "hunter2");
}
