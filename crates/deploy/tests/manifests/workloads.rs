//! Which containers are checked, and for what.

use opengeni_deploy::Deployment;
use opengeni_deploy::Role::{self, Api, Auxiliary, Worker};

use crate::{codes, inputs, load, pod};

const CONFIG: &str = "envFrom: [{configMapRef: {name: c}}]";

fn workload(kind: &str, label: &str, spec: &str) -> String {
    format!(
        "{{kind: {kind}, metadata: {{name: w, labels: {{app.kubernetes.io/component: {label}}}}}, \
         spec: {{template: {{spec: {{{spec}}}}}}}}}"
    )
}

/// The roles of all that is read of `object`, beside an API that imports the ConfigMap `c`.
fn roles(object: &str) -> Vec<Role> {
    let deployment = load(&[&pod(CONFIG), object]);
    deployment.workloads()[1..].iter().map(opengeni_deploy::Workload::role).collect()
}

#[test]
fn a_container_is_known_by_any_of_its_names_or_by_its_settings() {
    let password = "env: [{name: OPENGENI_SELFHOSTED_NATS_CONTROL_PASSWORD, valueFrom: {secretKeyRef: {name: s, key: k}}}]";
    for (label, container, expected) in [
        ("backend", "image: opengeni-worker".to_owned(), Some(Worker)),
        ("turn-dispatcher", "image: opengeni-worker".to_owned(), Some(Worker)),
        ("web", "image: 'ghcr.io/opengeni/api:1'".to_owned(), Some(Api)),
        ("turns", format!("image: acme/agents, {CONFIG}"), Some(Worker)),
        (
            "turns",
            "image: acme/agents, env: [{name: OPENGENI_API_HOST, value: '::'}]".to_owned(),
            Some(Worker),
        ),
        ("artifact-materializer", "image: opengeni-worker".to_owned(), Some(Auxiliary)),
        ("other", "image: opengeni-artifact-outbox-dispatcher".to_owned(), Some(Auxiliary)),
        ("other", format!("image: opengeni-web, {CONFIG}"), None),
        ("web", format!("image: acme/site, {CONFIG}"), None),
        ("nats", format!("image: registry.example/opengeni/nats, {password}"), None),
        ("worker", "image: temporalio/server".to_owned(), None),
        ("cache", "image: opengeni-sandbox".to_owned(), None),
        ("catalog", "image: opengeni-worker".to_owned(), Some(Worker)),
        ("web", format!("command: [bun, apps/worker/src/index.ts], {CONFIG}"), Some(Worker)),
        ("api", "image: opengeni-api, args: [--cwd, apps/worker, start]".to_owned(), Some(Worker)),
    ] {
        let object =
            workload("Deployment", label, &format!("containers: [{{name: main, {container}}}]"));
        assert_eq!(roles(&object), Vec::from_iter(expected), "{object}");
    }
}

#[test]
fn the_name_of_a_workload_counts_only_if_it_gets_settings() {
    let named = |name: &str, label, container: &str| {
        workload("Deployment", label, &format!("containers: [{{name: main, {container}}}]"))
            .replace("name: w,", &format!("name: {name},"))
    };
    let password = "env: [{name: OPENGENI_X, valueFrom: {secretKeyRef: {name: s, key: k}}}]";
    assert_eq!(roles(&named("agents-api-nats", "nats", password)), []);
    assert_eq!(roles(&named("agents-worker", "x", "image: opengeni-api")), [Worker]);
    let celery = named("celery", "worker", "envFrom: [{configMapRef: {name: other}}]");
    assert_eq!(roles(&celery), [Worker]);
    let other = "{kind: ConfigMap, metadata: {name: other}, data: {PORT: '1'}}";
    assert_eq!(roles(&format!("{celery}\n---\n{other}")), []);
}

#[test]
fn a_sidecar_hides_no_container_that_has_settings() {
    let faulty = "{name: app, env: [{name: OPENGENI_API_PORT, value: x}]}";
    for sidecar in [
        "{name: proxy, envFrom: [{secretRef: {name: s}}]}",
        "{name: agent, image: registry.example/opengeni/vault}",
        "{name: first, image: opengeni-worker}",
    ] {
        let object = workload("Deployment", "x", &format!("containers: [{sidecar}, {faulty}]"));
        assert_eq!(codes(&load(&[&object])), ["invalid-value"], "{sidecar}");
    }
}

#[test]
fn manifests_without_a_workload_of_ours_have_nothing_to_check() {
    let postgres = workload("StatefulSet", "db", "containers: [{name: db, image: postgres}]");
    for document in ["", "kind: List", "{kind: Secret, metadata: {name: s}}", &postgres] {
        let mut inputs = inputs(&[document]);
        assert!(Deployment::load(&inputs).is_err(), "{document}");
        inputs.may_lack_workloads = true;
        assert_eq!(codes(&Deployment::load(&inputs).unwrap()), ["nothing-checked"], "{document}");
    }
}

#[test]
fn a_job_is_checked_if_its_command_loads_the_settings() {
    for (command, is_checked) in [
        ("[bun, run, 'db:migrate']", false),
        ("[sh, -ec, 'bun run db:migrate && bun run db:provision-roles']", false),
        ("[sh, -ec, 'bun run db:migrate && bun run db:assert-runtime-posture']", true),
        ("[sh, -ec, 'bun run catalog:import']", true),
        ("[/app/nightly.sh]", true),
        ("[sh, -ec, 'until nc -z db 5432; do sleep 1; done']", false),
    ] {
        let container =
            format!("{{name: main, image: opengeni-api, command: {command}, {CONFIG}}}");
        let expected = Vec::from_iter(is_checked.then_some(Auxiliary));
        assert_eq!(
            roles(&workload("Job", "setup", &format!("containers: [{container}]"))),
            expected
        );
        let spec = format!("initContainers: [{container}], containers: [{{name: site}}]");
        assert_eq!(roles(&workload("Deployment", "site", &spec)), expected, "{command}");
    }
}

#[test]
fn a_pod_is_found_under_any_kind_and_beside_any_sidecar() {
    let containers =
        format!("containers: [{{name: proxy, {CONFIG}}}, {{name: main, image: opengeni-worker}}]");
    let scaled = format!(
        "{{kind: ScaledJob, metadata: {{name: w}}, spec: {{jobTargetRef: {{template: {{spec: {{{containers}}}}}}}}}}}"
    );
    assert_eq!(roles(&scaled), [Worker]);
    assert_eq!(roles(&workload("Job", "worker", &containers)), [Worker]);
    for spec in ["container: [{name: worker}]", "containers: [[{name: worker}]]"] {
        let malformed = workload("Deployment", "worker", spec);
        let error = Deployment::load(&inputs(&[&pod(CONFIG), &malformed])).unwrap_err();
        assert!(error.to_string().contains("without a list of `containers`"), "{error}");
    }
}

#[test]
fn what_a_deployment_owns_is_no_second_workload() {
    let spec = "containers: [{name: worker, image: opengeni-worker}]";
    let owned = |kind, owner: &str| {
        workload(kind, "worker", spec)
            .replace("{name: w,", &format!("{{name: w-1-a, ownerReferences: [{owner}],"))
    };
    let deployment = workload("Deployment", "worker", spec);
    for object in [
        owned("ReplicaSet", "{kind: Deployment, name: w}"),
        owned("Pod", "{kind: ReplicaSet, name: w-1}"),
        owned("ControllerRevision", "{kind: StatefulSet, name: w}"),
    ] {
        assert_eq!(roles(&format!("{deployment}\n---\n{object}")), [Worker]);
        let rollout = deployment.replace("Deployment", "Rollout");
        assert_eq!(roles(&format!("{rollout}\n---\n{object}")), [Worker]);
        assert_eq!(roles(&object), [Worker]);
    }
}

#[test]
fn an_auxiliary_workload_must_load_and_needs_no_more() {
    let with = |variable| {
        let spec = format!("containers: [{{name: dispatcher, env: [{variable}]}}]");
        codes(&load(&[&pod("env: []"), &workload("Deployment", "outbox", &spec)]))
    };
    assert_eq!(with("{name: OPENGENI_ENVIRONMENT, value: production}"), [""; 0]);
    assert_eq!(with("{name: OPENGENI_AUTH_REQUIRED, value: 'true'}"), ["missing-variable"]);
}

#[test]
fn a_server_must_listen_where_its_container_says() {
    for (port, rest, expected) in [
        (8000, "env: []", None),
        (80, "env: []", Some("unreachable-port")),
        (80, "envFrom: [{secretRef: {name: s}}]", Some("unknown-value")),
        (80, "env: [{name: OPENGENI_API_PORT, value: http}]", Some("invalid-value")),
        (8000, "env: [{name: OPENGENI_API_HOST, value: 127.0.0.1}]", Some("unreachable-port")),
    ] {
        let api = pod(&format!("ports: [{{containerPort: {port}}}], {rest}"));
        assert_eq!(codes(&load(&[&api])), Vec::from_iter(expected), "{api}");
    }
}
