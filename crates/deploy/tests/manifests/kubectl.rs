//! YAML, held against the kubectl that really reads it.

use std::fs;
use std::process::Command;

use opengeni_deploy::Deployment;
use serde_json::Value;

use self::Reading::{NoString, Refused, Text};
use crate::{codes, inputs, pod};

/// What becomes of the key `A` of the ConfigMap `c`.
#[derive(Debug, PartialEq)]
enum Reading<T = &'static str> {
    Text(T),
    /// Kubernetes refuses the ConfigMap.
    NoString,
    /// kubectl refuses the file, or never applies the key.
    Refused,
}

const HEAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n";
const OBJECT: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {A: x}}";

fn cases() -> Vec<(String, Reading<String>)> {
    let bodies = [
        ("data: {A: first}\ndata: {A: second}", Text("second")),
        ("data: {A: first, A: second}", Text("second")),
        ("data:\n  A: own\n  <<: {A: merged}", Text("merged")),
        ("data:\n  <<: {A: merged}\n  A: own", Text("own")),
        ("data:\n  <<: [{A: first}, {A: second}]", Text("first")),
        ("data:\n  <<: {A: first}\n  <<: {A: second}", Text("second")),
        ("base: &base {A: first, A: second}\ndata: {<<: *base}", Text("second")),
        ("data: {A: x, <<: text}", Refused),
        ("commit: &commit 12E345\ndata: {A: *commit}", Text("12E345")),
        ("data:\n  A: |\n    line", Text("line\n")),
        ("data:\n  A: >-\n    one\n    two\n", Text("one two")),
        ("data:\r\n  A: |\r\n    one\r\n    two\r\n", Text("one\ntwo\n")),
        ("data: {A: !!str 12}", Text("12")),
        ("data: {A: !local 12}", Text("12")),
        ("data: {A: !!int '12'}", NoString),
        ("data: {A: ~}", Text("")),
        ("data: {A: [x]}", NoString),
        ("data: {A: x, ~: y}", Refused),
        ("data: &own {A: x, B: *own}", Refused),
    ];
    let other = "{apiVersion: v1, kind: Secret, metadata: {name: s}}";
    let files = [
        (format!("\u{feff}{HEAD}data: {{A: x}}"), Text("x")),
        (format!("--- # c\n---\nnull\n---\n{OBJECT}\n...\n"), Text("x")),
        (format!("apiVersion: v1\nkind: List\nitems: [{OBJECT}]"), Text("x")),
        (
            "apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: c}, data: {A: x}}]"
                .into(),
            Text("x"),
        ),
        (
            format!(
                "apiVersion: v1\nkind: List\nitems: [{{apiVersion: v1, kind: List, items: [{OBJECT}]}}]"
            ),
            Refused,
        ),
        (format!("[{OBJECT}]"), Refused),
        (format!("- {OBJECT}"), Refused),
        (format!("--- {OBJECT}"), Refused),
        (format!("---\n{other}\n...\n{OBJECT}"), Refused),
        (format!("{HEAD}data: {{A: x}}\n---\nreplicas: 2"), Refused),
        (format!("{HEAD}a: &a x\n---\n{HEAD}data: {{A: *a}}"), Refused),
        (format!("{HEAD}data: {{A: x}}").replace("kind", "Kind"), Refused),
    ];
    let bodies = bodies.map(|(body, reading)| (format!("{HEAD}{body}"), reading));
    let mut cases = Vec::new();
    for (file, reading) in bodies.into_iter().chain(files) {
        let reading = match reading {
            Text(text) => Text(text.to_owned()),
            NoString => NoString,
            Refused => Refused,
        };
        cases.push((file, reading));
    }
    let file = |scalar| format!("{HEAD}data:\n  A: {scalar}\n");
    for text in "tRue nULL 1:30 2001-01-01 1234e567 1.2.3 0x 0xZ e5 inf NaN _1 . +".split(' ') {
        cases.push((file(text), Text(text.to_owned())));
    }
    for other in "y No ON true 0777 089 0o7 0x1F 0b1 1_000 +1 .5 1. 1e3 1234e5 -1E-2".split(' ') {
        cases.push((file(other), NoString));
    }
    cases
}

#[test]
fn yaml_is_read_as_kubectl_reads_it_or_refused() {
    for (file, expected) in cases() {
        let mut both = inputs(&[&file]);
        both.files.extend(inputs(&[&pod("envFrom: [{configMapRef: {name: c}}]")]).files);
        let reading = match Deployment::load(&both) {
            Err(_) => Refused,
            Ok(deployment) if codes(&deployment) == ["invalid-manifest"] => NoString,
            Ok(deployment) => Text(deployment.first().env().get("A").unwrap().to_owned()),
        };
        assert_eq!(reading, expected, "{file}");
    }
}

#[test]
#[ignore = "needs kubectl"]
fn kubectl_reads_it_so() {
    let folder = tempfile::tempdir().unwrap();
    for (file, expected) in cases() {
        fs::write(folder.path().join("m.yaml"), &file).unwrap();
        let words = "label --local -f m.yaml a=b -o json".split(' ');
        let output = Command::new("kubectl").args(words).current_dir(&folder).output().unwrap();
        let objects = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let value = objects.filter_map(|it| it.unwrap()["data"].get("A").cloned()).last();
        let reading = match value.filter(|_| output.status.success()) {
            None => Refused,
            Some(Value::Null) => Text(String::new()),
            Some(Value::String(text)) => Text(text),
            Some(_) => NoString,
        };
        assert_eq!(reading, expected, "{file}");
    }
}
