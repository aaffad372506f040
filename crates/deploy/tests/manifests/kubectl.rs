//! YAML, held against the kubectl that really reads it.

use std::fs;
use std::process::Command;

use opengeni_deploy::Deployment;
use serde_json::Value;

use self::Reading::{NoString, Refused, Text};
use crate::{codes, inputs, pod};

/// What becomes of the key `A` of the ConfigMap `c`.
#[derive(Debug, PartialEq)]
enum Reading {
    Text(String),
    /// Kubernetes refuses the ConfigMap.
    NoString,
    /// kubectl refuses the file, or never applies the key.
    Refused,
}

const HEAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n";
const OBJECT: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {A: x}}";

fn text(text: &str) -> Reading {
    Text(text.to_owned())
}

fn cases() -> Vec<(String, Reading)> {
    let bodies = [
        ("data: {A: first}\ndata: {A: second}", text("second")),
        ("data: {A: first, A: second}", text("second")),
        ("data:\n  A: own\n  <<: {A: merged}", text("merged")),
        ("data:\n  <<: {A: merged}\n  A: own", text("own")),
        ("data:\n  <<: [{A: first}, {A: second}]", text("first")),
        ("data:\n  <<: {A: first}\n  <<: {A: second}", text("second")),
        ("base: &base {A: first, A: second}\ndata: {<<: *base}", text("second")),
        ("data: {A: x, <<: text}", Refused),
        ("commit: &commit 12E345\ndata: {A: *commit}", text("12E345")),
        ("data:\n  A: |\n    line", text("line\n")),
        ("data:\n  A: >-\n    one\n    two\n", text("one two")),
        ("data:\r\n  A: |\r\n    one\r\n    two\r\n", text("one\ntwo\n")),
        ("data: {A: !!str 12}", text("12")),
        ("data: {A: !local 12}", text("12")),
        ("data: {A: !!int '12'}", NoString),
        ("data: {A: ~}", text("")),
        ("data: {A: [x]}", NoString),
        ("data: {A: x, ~: y}", Refused),
        ("data: &own {A: x, B: *own}", Refused),
    ];
    let other = "{apiVersion: v1, kind: Secret, metadata: {name: s}}";
    let files = [
        (format!("\u{feff}{HEAD}data: {{A: x}}"), text("x")),
        (format!("--- # c\n---\nnull\n---\n{OBJECT}\n...\n"), text("x")),
        (format!("apiVersion: v1\nkind: List\nitems: [{OBJECT}]"), text("x")),
        (
            "apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: c}, data: {A: x}}]"
                .into(),
            text("x"),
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
    let mut cases: Vec<_> = bodies.into_iter().chain(files).collect();
    let file = |scalar| format!("{HEAD}data:\n  A: {scalar}\n");
    for word in "tRue nULL 1:30 2001-01-01 1234e567 1.2.3 0x 0xZ e5 inf NaN _1 . +".split(' ') {
        cases.push((file(word), text(word)));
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
