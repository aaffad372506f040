//! What a pod gets, beyond the cases in `fixtures/operator/commands/manifest`.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

mod kubectl;
mod masking;
mod secrets;
mod workloads;

use opengeni_config::Release;
use opengeni_config::settings::Variable;
use opengeni_deploy::{Deployment, Input, InputError, Inputs, ReleaseChoice, Source};
use serde_json::{Value, json};

const SERVICE: &str =
    "{kind: Service, metadata: {name: opengeni-api}, spec: {ports: [{port: 80, name: web-ui}]}}";

/// An API pod whose container has the keys in `container`.
fn pod(container: &str) -> String {
    format!(
        "{{kind: Pod, metadata: {{name: api}}, spec: {{containers: [{{name: api, image: opengeni, {container}}}]}}}}"
    )
}

fn inputs(documents: &[&str]) -> Inputs {
    Inputs::of([Input::Manifest(Source::new("m.yaml", documents.join("\n---\n")))])
}

fn load(documents: &[&str]) -> Deployment {
    Deployment::load(&inputs(documents)).unwrap()
}

fn codes(deployment: &Deployment) -> Vec<&'static str> {
    deployment.findings().sorted().iter().map(|it| it.diagnostic().code().name).collect()
}

fn shown(deployment: &Deployment, name: &str) -> Value {
    deployment.first().show(Variable::named(&format!("OPENGENI_{name}")).unwrap()).value
}

#[test]
fn only_a_service_with_an_address_in_the_pods_namespace_is_linked() {
    let api = pod("env: []");
    assert_eq!(codes(&load(&[&api, SERVICE])), ["invalid-value"]);
    let unlinked = api.replace("spec: {", "spec: {enableServiceLinks: false, ");
    let in_namespace = |object: &str, name| {
        object.replace("metadata: {", &format!("metadata: {{namespace: {name}, "))
    };
    for [api, service] in [
        [unlinked, SERVICE.to_owned()],
        [api.clone(), SERVICE.replace("spec: {", "spec: {clusterIP: None, ")],
        [api.clone(), SERVICE.replace("spec: {", "spec: {type: ExternalName, ")],
        [in_namespace(&api, "a"), in_namespace(SERVICE, "b")],
    ] {
        assert_eq!(codes(&load(&[&api, &service])), [""; 0], "{api} {service}");
    }
}

#[test]
fn a_reference_sees_a_services_ports_but_not_its_address() {
    let api = pod("env: [{name: OPENGENI_API_PORT, value: $(OPENGENI_API_SERVICE_PORT_WEB_UI)}, \
        {name: OPENGENI_API_HOST, value: $(OPENGENI_API_SERVICE_HOST)}]");
    let deployment = load(&[&api, SERVICE]);
    assert_eq!(
        [shown(&deployment, "API_PORT"), shown(&deployment, "API_HOST")],
        [json!(80), json!("<unknown>")]
    );
}

#[test]
fn a_reference_ends_at_the_first_bracket() {
    for (text, expected) in [
        ("a$(B)c", "abc"),
        ("$$(B) $$$(B)", "$(B) $b"),
        ("$(A$(B))", "$(A$(B))"),
        ("$()", "$()"),
        ("$(B $$ $5 $", "$(B $ $5 $"),
        ("$(B)$(B", "b$(B"),
    ] {
        let api = pod(&format!("env: [{{name: B, value: b}}, {{name: A, value: '{text}'}}]"));
        assert_eq!(load(&[&api]).first().env().get("A"), Some(expected));
    }
}

#[test]
fn an_assignment_in_place_of_a_name_is_refused_and_not_printed() {
    let store = "{kind: ConfigMap, metadata: {name: c}, data: {'OPENGENI_ACCESS_KEY=hunter2': x}}";
    for container in
        ["env: [{name: OPENGENI_ACCESS_KEY=hunter2}]", "envFrom: [{configMapRef: {name: c}}]"]
    {
        let deployment = load(&[&pod(container), store]);
        assert_eq!(codes(&deployment), ["invalid-manifest"]);
        assert!(!json!(deployment.findings().sorted()).to_string().contains("hunter2"));
    }
}

#[test]
fn a_misspelling_is_one_error() {
    let wants_a_key = "{name: OPENGENI_AUTH_REQUIRED, value: 'true'}";
    for container in [
        format!("env: [{wants_a_key}], envfrom: [{{secretRef: {{name: s}}}}]"),
        format!("env: [{wants_a_key}], envFrom: [{{secretRef: {{nmae: s}}}}]"),
        format!("env: [{wants_a_key}], envFrom: [{{secretRef: {{name: s}}, optional: true}}]"),
        format!("env: [{wants_a_key}], envFrom: [{{configMapRef: {{name: c}}}}]"),
        format!(
            "env: [{wants_a_key}, {{name: OPENGENI_ACCESS_KEY, valueFrom: {{secretkeyRef: {{name: s, key: k}}}}}}]"
        ),
        format!(
            "env: [{wants_a_key}, {{name: OPENGENI_ACCESS_KEY, valueFrom: {{secretKeyRef: {{name: s}}}}}}]"
        ),
    ] {
        let config_map = "{kind: ConfigMap, metadata: {name: c}, stringData: {}}";
        assert_eq!(
            codes(&load(&[&pod(&container), config_map])),
            ["invalid-manifest"],
            "{container}"
        );
    }
}

#[test]
fn a_store_whose_kind_is_misspelt_does_not_pass_for_an_unseen_one() {
    let api = pod("envFrom: [{configMapRef: {name: c}}]");
    assert_eq!(
        codes(&load(&[&api, "{kind: Configmap, metadata: {name: c}}"])),
        ["invalid-manifest"]
    );
}

#[test]
fn a_later_env_entry_that_is_blank_beats_an_unseen_secret() {
    let api = pod("envFrom: [{secretRef: {name: s}}], \
        env: [{name: OPENGENI_AUTH_REQUIRED, value: 'true'}, {name: OPENGENI_ACCESS_KEY}]");
    assert_eq!(codes(&load(&[&api])), ["missing-variable", "unknown-value"]);
}

#[test]
fn text_from_a_secret_is_in_no_value_and_no_message() {
    let rates = json!({"inputMicrosPerMillionTokens": 2, "outputMicrosPerMillionTokens": 6});
    let secret = json!({"kind": "Secret", "metadata": {"name": "s"}, "data": {"OPENGENI_API_PORT": "MQ=="}, "stringData": {
        "OPENGENI_API_PORT": "2",
        "OPENGENI_USAGE_LIMITS_MODE": "managed",
        "OPENGENI_OPENAI_MODEL": "hunter2",
        "OPENGENI_MODEL_PRICING_JSON": json!({"hunter2-too": rates}).to_string(),
    }});
    let deployment = load(&[&pod("envFrom: [{secretRef: {name: s}}]"), &secret.to_string()]);
    assert_eq!(
        [shown(&deployment, "API_PORT"), shown(&deployment, "OPENAI_MODEL")],
        [json!(2), json!("<redacted>")]
    );
    assert_eq!(codes(&deployment), ["missing-price", "price-in-dollars"]);
    let findings = json!(deployment.findings().sorted()).to_string();
    assert!(!findings.contains("hunter2"), "{findings}");
}

#[test]
fn the_flag_beats_the_variable_and_that_beats_the_chart() {
    let labelled = |version: &str, variable: &str| {
        pod(&format!("env: [{{name: OPENGENI_CONFIG_RELEASE, value: '{variable}'}}]")).replace(
            "metadata: {",
            &format!("metadata: {{labels: {{app.kubernetes.io/version: {version}}}, "),
        )
    };
    for (flag, variable, version, expected) in [
        (Some(Release::V0_6_9), "0.18.0", "0.23.12", ("0.6.9", ReleaseChoice::Flag, 0)),
        (None, "0.6.9", "0.23.99", ("0.6.9", ReleaseChoice::Variable, 0)),
        (None, "", "v0.23.12", ("0.18.0", ReleaseChoice::Version, 0)),
        (None, "", "0.23.99", ("0.18.0", ReleaseChoice::NearestVersion, 1)),
        (None, "", "null", ("0.6.9", ReleaseChoice::Default, 0)),
    ] {
        let mut inputs = inputs(&[&labelled(version, variable)]);
        inputs.release = flag;
        let deployment = Deployment::load(&inputs).unwrap();
        let api = deployment.first();
        assert_eq!(
            (api.config().release().as_str(), api.release_choice(), codes(&deployment).len()),
            expected
        );
    }
}

#[test]
fn workloads_with_the_same_variables_share_one_load() {
    let models: Vec<_> =
        (0..50).map(|number| json!({"id": format!("north/model-{number}")})).collect();
    let registry = json!([{"id": "north", "baseUrl": "https://north.example", "apiKey": "k", "models": models}]);
    let store = json!({"kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"OPENGENI_MODEL_PROVIDERS_JSON": registry.to_string()}});
    let api = pod("envFrom: [{configMapRef: {name: c}}]");
    let deployment = load(&[&api, &api.replace("api", "worker"), &store.to_string()]);
    let [api, worker] = deployment.workloads() else { panic!("{deployment:?}") };
    assert!(std::ptr::eq(api.config(), worker.config()));
}

#[test]
fn a_file_of_another_kind_is_named_for_what_it_is() {
    for (text, cause) in [
        ("services:\n  api:\n    image: opengeni-api", "Docker Compose"),
        (&format!("{}\n---\nservices: {{api: {{}}}}", pod("env: []")), "Docker Compose"),
        ("kind: Kustomization\nresources: []", "kubectl kustomize"),
        ("kind: Pod\n{{- if .Values.api }}\nspec: {}", "helm template"),
        (r#"{"kind": "Pod"} {"kind": "Pod"}"#, "in a `List`"),
        ("kind: Pod\nspec: *hunter2", "names no anchor"),
    ] {
        let error: InputError =
            Deployment::load(&Inputs::of([Source::new("m", text).into()])).unwrap_err();
        assert!(
            error.to_string().contains(cause) && !error.to_string().contains("hunter2"),
            "{error}"
        );
    }
}

#[test]
fn an_object_that_another_replaces_is_not_passed_over_in_silence() {
    let (faulty, sound) = (pod("env: [{name: OPENGENI_API_PORT, value: x}]"), pod("env: []"));
    assert_eq!(codes(&load(&[&faulty, &sound])), ["duplicate-object"]);
    assert_eq!(codes(&load(&[&sound, &sound])), [""; 0]);
    let store = "{kind: ConfigMap, metadata: {name: c}, data: {a: b}}";
    assert_eq!(
        codes(&load(&[&sound, store, &store.replace("a: b", "a: c")])),
        ["duplicate-object"]
    );
}

#[test]
fn a_number_in_a_config_map_is_told_to_go_in_quotes() {
    let store = "{kind: ConfigMap, metadata: {name: c}, data: {OPENGENI_API_PORT: 80}}";
    let deployment = load(&[&pod("envFrom: [{configMapRef: {name: c}}]"), store]);
    assert!(
        deployment.findings().sorted()[0]
            .diagnostic()
            .hint()
            .starts_with("put the value in quotes")
    );
}
