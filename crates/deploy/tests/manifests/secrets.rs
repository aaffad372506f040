//! Secrets that are made elsewhere, and the env files that stand in for them.

use opengeni_deploy::{Deployment, Input, Inputs, Source};

use crate::{codes, inputs, load, pod, shown};

const NEEDS_A_KEY: &str = "envFrom: [{secretRef: {name: s}}], \
    env: [{name: OPENGENI_AUTH_REQUIRED, value: 'true'}]";
const CIPHERTEXT: &str = "ENC[AES256_GCM,data:AAAA,iv:AA==,tag:AA==,type:str]";

fn external(spec: &str) -> String {
    format!("{{kind: ExternalSecret, metadata: {{name: e}}, spec: {{{spec}}}}}")
}

/// Each way in which manifests list one key of the Secret `s`.
fn listings(key: &str) -> [String; 5] {
    [
        external(&format!("target: {{name: s}}, data: [{{secretKey: {key}}}]")),
        external(&format!(
            "target: {{name: s, template: {{data: {{{key}: '{{{{ .a }}}}'}}}}}}, dataFrom: [{{}}]"
        )),
        format!(
            "{{kind: SealedSecret, metadata: {{name: s}}, spec: {{encryptedData: {{{key}: AgA=}}}}}}"
        ),
        format!("{{kind: Secret, metadata: {{name: s}}, stringData: {{{key}: '{CIPHERTEXT}'}}}}"),
        format!("{{kind: Secret, metadata: {{name: s}}, data: {{{key}: '{CIPHERTEXT}'}}}}"),
    ]
}

fn with_file(documents: &[&str], text: &str) -> Inputs {
    let mut inputs = inputs(documents);
    inputs.files.push(Input::EnvFile(Source::new("s.env", text)));
    inputs
}

#[test]
fn a_listed_key_is_set_and_no_other_is() {
    for secret in listings("OPENGENI_ACCESS_KEY") {
        let deployment = load(&[&pod(NEEDS_A_KEY), &secret]);
        assert_eq!(codes(&deployment), ["unknown-value"], "{secret}");
        assert_eq!(shown(&deployment, "ACCESS_KEY"), "<unknown>");
        assert_eq!(deployment.first().may_set("OPENGENI_OPENAI_MODEL"), None);
    }
    for secret in listings("OPENGENI_ACESS_KEY") {
        let deployment = load(&[&pod(NEEDS_A_KEY), &secret]);
        assert_eq!(codes(&deployment), ["missing-variable", "unknown-variable"], "{secret}");
    }
}

#[test]
fn a_secret_stays_open_where_more_than_the_list_can_fill_it() {
    let data = "data: [{secretKey: A}]";
    let plain = external(&format!("target: {{name: s}}, {data}"));
    for secret in [
        external(&format!("target: {{name: s}}, {data}, dataFrom: [{{extract: {{key: k}}}}]")),
        external(&format!("target: {{name: s, creationPolicy: Merge}}, {data}")),
        external(&format!("target: {{name: s, creationPolicy: None}}, {data}")),
        external(&format!("target: {{name: s, template: {{templateFrom: [{{}}]}}}}, {data}")),
        format!(
            "{plain}\n---\n{{kind: VaultStaticSecret, metadata: {{name: v}}, spec: {{destination: {{name: s}}}}}}"
        ),
    ] {
        let deployment = load(&[&pod(NEEDS_A_KEY), &secret]);
        assert_eq!(
            deployment.first().may_set("OPENGENI_ACCESS_KEY"),
            Some("Secret `s`"),
            "{secret}"
        );
    }
}

#[test]
fn a_template_replaces_the_keys_unless_it_merges() {
    for (policy, expected) in [("Replace", "missing-variable"), ("Merge", "unknown-value")] {
        let secret = external(&format!(
            "target: {{name: s, template: {{mergePolicy: {policy}, data: {{A: b}}}}}}, \
             data: [{{secretKey: OPENGENI_ACCESS_KEY}}]"
        ));
        assert_eq!(codes(&load(&[&pod(NEEDS_A_KEY), &secret])), [expected]);
    }
}

#[test]
fn a_listed_key_can_be_missing_or_overridden() {
    let [secret, ..] = listings("OPENGENI_API_PORT");
    let from_key = pod("env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: other}}}]");
    assert_eq!(codes(&load(&[&from_key, &secret])), ["broken-reference"]);
    let overriding =
        pod("envFrom: [{secretRef: {name: s}}], env: [{name: OPENGENI_API_PORT, value: '1'}]");
    assert_eq!(codes(&load(&[&overriding, &secret])), ["shadowed-secret"]);
}

#[test]
fn an_env_file_that_sops_encrypted_gives_its_names() {
    let text = format!(
        "OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY={CIPHERTEXT}\nOPENGENI_ACESS_KEY={CIPHERTEXT}\n\
         sops_age__list_0__map_enc=-----BEGIN AGE ENCRYPTED FILE-----\\nYWdl\nsops_version=3.9.0\n"
    );
    let deployment = Deployment::load(&Inputs::of([Source::new("a.env", text).into()])).unwrap();
    assert_eq!(codes(&deployment), ["unknown-variable", "unknown-value"]);
}

#[test]
fn an_env_file_fills_only_the_keys_that_are_listed() {
    let [secret, ..] = listings("OPENGENI_API_PORT");
    let api = pod("envFrom: [{secretRef: {name: s}}]");
    let inputs = with_file(&[&api, &secret], "OPENGENI_API_PORT=1\nOPENGENI_API_HOST=::");
    let deployment = Deployment::load(&inputs).unwrap();
    assert_eq!(shown(&deployment, "API_PORT"), 1);
    assert_eq!(shown(&deployment, "API_HOST"), "0.0.0.0");
    assert_eq!(codes(&deployment), ["unused-env-file"]);
}

#[test]
fn an_env_file_is_never_a_layer() {
    let worker = pod("env: []").replace("api", "worker");
    let mut inputs = with_file(&[&pod(NEEDS_A_KEY), &worker], "OPENGENI_API_PORT=1");
    inputs.workload = Some("worker".into());
    let deployment = Deployment::load(&inputs).unwrap();
    assert_eq!(shown(&deployment, "API_PORT"), 8000);
    assert_eq!(codes(&deployment), ["unused-env-file"]);
}

#[test]
fn an_env_file_answers_for_one_secret() {
    let key = "env: [{name: OPENGENI_API_PORT, valueFrom: {secretKeyRef: {name: t, key: port}}}]";
    let port = |container: &str| {
        let deployment = Deployment::load(&with_file(&[&pod(container)], "port=1")).unwrap();
        shown(&deployment, "API_PORT")
    };
    assert_eq!(port(key), 1);
    assert_eq!(port(&format!("envFrom: [{{secretRef: {{name: t}}}}], {key}")), 1);
    assert_eq!(port(&format!("envFrom: [{{secretRef: {{name: s}}}}], {key}")), "<unknown>");
}

#[test]
fn a_file_has_something_to_check_if_any_of_its_variables_is_used() {
    let registry = r#"OPENGENI_MODEL_PROVIDERS_JSON='[{"id": "north", "baseUrl": "https://north.example", "apiKeyEnv": "NORTH_KEY", "models": [{"id": "north/heron"}]}]'"#;
    let check = |text: &str| {
        let files = [format!("NORTH_KEY=k\n{registry}"), text.to_owned()];
        let mut deployment = Deployment::load(&Inputs::of(
            files.map(|it| Source::new(it.len().to_string(), it).into()),
        ))
        .unwrap();
        deployment.require_variables();
        codes(&deployment)
    };
    assert_eq!(check("NORTH_KEY=other"), [""; 0]);
    for text in ["", "# OPENGENI_API_PORT=1", "PORT=1"] {
        assert_eq!(check(text), ["nothing-checked"], "{text}");
    }
}

#[test]
fn a_line_that_is_indented_into_a_value_is_reported_and_masked() {
    let api = pod("envFrom: [{configMapRef: {name: c}}]");
    let with = |style, line| {
        let store = format!(
            "kind: ConfigMap\nmetadata: {{name: c}}\ndata:\n  \
             OPENGENI_AGENT_INSTRUCTIONS_TEMPLATE: {style}\n    Be kind.\n    {line}\n"
        );
        load(&[&api, &store])
    };
    for style in ["|", ">-"] {
        for line in
            ["OPENGENI_AUTH_REQUIRED: 'true'", "NORTH_API_KEY: k", "- name: OPENGENI_ACCESS_KEY"]
        {
            let deployment = with(style, line);
            assert_eq!(codes(&deployment), ["swallowed-assignment"], "{line}");
            assert_eq!(shown(&deployment, "AGENT_INSTRUCTIONS_TEMPLATE"), "<redacted>");
        }
        assert_eq!(codes(&with(style, "NOTE: the key is secret")), [""; 0]);
    }
}
