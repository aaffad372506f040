//! Secrets that are made elsewhere, and the env files that stand in for them.

use opengeni_deploy::diff::{Diff, Verdict};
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
        external(&format!("target: {{name: s, creationPolicy: CreateOrMerge}}, {data}")),
        "{kind: SealedSecret, metadata: {name: s}, spec: {data: AgA=}}".to_owned(),
        "{kind: SealedSecret, metadata: {name: s}, spec: {template: {metadata: \
         {annotations: {sealedsecrets.bitnami.com/patch: 'true'}}}}}"
            .to_owned(),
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
fn a_secret_whose_every_value_sops_encrypted_gives_its_keys() {
    let secret = format!(
        "{{kind: '{CIPHERTEXT}', metadata: {{name: '{CIPHERTEXT}'}}, sops: {{version: 3.13.1}}, \
         stringData: {{OPENGENI_ACESS_KEY: '{CIPHERTEXT}'}}}}"
    );
    let deployment = load(&[&pod(NEEDS_A_KEY), &secret]);
    assert_eq!(codes(&deployment), ["unknown-variable", "unknown-value", "unknown-value"]);
    let workload = secret.replace("stringData", "spec");
    let error = Deployment::load(&inputs(&[&pod(NEEDS_A_KEY), &workload])).unwrap_err();
    assert!(error.to_string().contains("sops -d"), "{error}");
}

#[test]
fn half_of_a_login_is_found_among_listed_keys() {
    let halves = [
        "OPENGENI_MODAL_TOKEN_ID",
        "OPENGENI_MODAL_TOKEN_SECRET",
        "OPENGENI_TEMPORAL_TLS_CLIENT_CERTIFICATE_BASE64",
    ];
    for secret in halves.map(listings).concat() {
        let deployment = load(&[&pod("envFrom: [{secretRef: {name: s}}]"), &secret]);
        assert_eq!(codes(&deployment), ["missing-variable", "unknown-value"], "{secret}");
    }
}

#[test]
fn an_external_secret_replaces_a_secret_unless_that_is_its_product() {
    let [producer, ..] = listings("OPENGENI_API_PORT");
    let port = |metadata: &str| {
        let secret = format!(
            "{{kind: Secret, metadata: {{name: s, {metadata}}}, stringData: {{OPENGENI_API_PORT: '1'}}}}"
        );
        shown(&load(&[&pod("envFrom: [{secretRef: {name: s}}]"), &producer, &secret]), "API_PORT")
    };
    assert_eq!(port(""), "<unknown>");
    assert_eq!(port("ownerReferences: [{kind: ExternalSecret, name: e}]"), 1);
}

#[test]
fn an_external_secret_may_make_a_config_map_and_must_name_its_keys() {
    let api = pod("envFrom: [{configMapRef: {name: e}}]");
    let producer =
        external("target: {manifest: {kind: ConfigMap}}, data: [{secretKey: OPENGENI_ACESS_KEY}]");
    assert_eq!(codes(&load(&[&api, &producer])), ["unknown-variable"]);
    assert_eq!(
        codes(&load(&[&api, &producer.replace("secretKey", "secretkey")])),
        ["invalid-manifest"]
    );
}

#[test]
fn an_external_secret_changes_with_what_it_refers_to_and_not_with_its_defaults() {
    let api = pod("envFrom: [{secretRef: {name: e}}]");
    let verdict =
        |old: &str, new: &str| Diff::new(&load(&[&api, old]), &load(&[&api, new])).unwrap().verdict;
    for (spec, kind) in [
        ("secretStoreRef: {name: r}, dataFrom: [{}]", "SecretStore"),
        (
            "dataFrom: [{sourceRef: {storeRef: {name: r, kind: ClusterSecretStore}}}]",
            "ClusterSecretStore",
        ),
        ("dataFrom: [{sourceRef: {generatorRef: {name: r, kind: Password}}}]", "Password"),
        ("target: {template: {templateFrom: [{configMap: {name: r}}]}}", "ConfigMap"),
    ] {
        let old = format!(
            "{}\n---\n{{kind: {kind}, metadata: {{name: r}}, data: {{a: old}}}}",
            external(spec)
        );
        assert_eq!(verdict(&old, &old), Verdict::Safe, "{spec}");
        assert_eq!(verdict(&old, &old.replace("old", "new")), Verdict::CannotTell, "{spec}");
    }
    let rendered = external("dataFrom: [{extract: {key: k}}]");
    let with = |field: &str| rendered.replace("key: k", &format!("key: k, {field}"));
    assert_eq!(verdict(&rendered, &with("decodingStrategy: None")), Verdict::Safe);
    assert_eq!(verdict(&rendered, &with("decodingStrategy: Base64")), Verdict::CannotTell);
}

#[test]
fn a_reference_to_an_encrypted_value_is_unknown() {
    let text = format!("PORT={CIPHERTEXT}\nOPENGENI_API_PORT=$PORT");
    let deployment = Deployment::load(&Inputs::of([Source::new("a.env", text).into()])).unwrap();
    assert_eq!(codes(&deployment), ["unknown-value"]);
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
        let inputs = Inputs::of(files.map(|it| Source::new(it.len().to_string(), it).into()));
        let mut deployment = Deployment::load(&inputs).unwrap();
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
