//! Workloads that come, go, or differ from each other.

use crate::*;

fn worker(env: &[Value]) -> String {
    pod("worker", &[], env)
}

fn with_heron() -> [Value; 1] {
    [set(REGISTRY, &registry(&[heron()]))]
}

#[test]
fn a_turn_of_the_old_api_must_run_on_each_new_worker() {
    let [api, worker_with] = [api(&with_heron()), worker(&with_heron())];
    let old = format!("{api}{worker_with}");
    assert_eq!(outcome(&old, &(api.clone() + &worker(&[]))), "breaks: north/heron, worker");
    let added = old.clone() + &pod("second-worker", &[], &[]);
    assert_eq!(outcome(&old, &added), "breaks: north/heron, second-worker");
    assert_eq!(outcome(&api, &(api.clone() + &worker(&[]))), "breaks: north/heron, worker");
}

#[test]
fn a_model_may_reach_the_workers_first_but_not_the_api() {
    let old = api(&[]) + &worker(&[]);
    let workers_first = api(&[]) + &worker(&with_heron());
    assert_eq!(outcome(&old, &workers_first), "safe");
    assert_eq!(outcome(&workers_first, &workers_first), "safe");
    assert_eq!(outcome(&old, &(api(&with_heron()) + &worker(&[]))), "breaks: worker");
    assert_eq!(
        outcome(&old, &(old.clone() + &pod("canary-api", &[], &with_heron()))),
        "breaks: worker"
    );
}

#[test]
fn a_renamed_workload_is_compared_with_the_one_that_it_replaces() {
    let old = beside_secret(&with_heron()) + &pod("worker", &[all_of("runtime")], &with_heron());
    let renamed = old.replace("\"api\"", "\"next-api\"").replace("\"worker\"", "\"next-worker\"");
    assert_eq!(outcome(&old, &renamed), "safe");
    assert_eq!(outcome(&old, &renamed.replace("2000000", "3000000")), "breaks: north/heron");
    assert_eq!(outcome(&old, &renamed.replace("runtime", "other")), "cannot tell: unseen-change");
}

#[test]
fn a_removed_workload_leaves_its_turns_behind() {
    let kept = api(&[]) + &worker(&[]);
    assert_eq!(outcome(&(kept.clone() + &pod("second-worker", &[], &[])), &kept), "safe");
    let canary = pod("canary-api", &[], &with_heron());
    assert_eq!(outcome(&(kept.clone() + &canary), &kept), "breaks: north/heron");
    assert_eq!(outcome(&kept, &api(&[])), "cannot tell: no-worker");
}

#[test]
fn installations_in_other_namespaces_are_not_mixed_up() {
    let prod = installation("prod", &with_heron());
    let both = installation("staging", &[]) + &prod;
    assert_eq!(outcome(&both, &both), "safe");
    assert_eq!(outcome(&prod, &both), "safe");
    assert_eq!(outcome(&prod, &(api(&with_heron()) + &worker(&with_heron()))), "safe");
    assert_eq!(outcome(&both, &both.replace("2000000", "3000000")), "breaks: north/heron");
}

#[test]
fn the_key_must_stay_on_every_workload() {
    let side = |key| api(&[set(KEY, ONE_KEY)]) + &worker(&[set(KEY, key)]);
    assert_eq!(outcome(&side(ONE_KEY), &side(OTHER_KEY)), "breaks: the key, two keys");
}

#[test]
fn no_text_from_a_secret_is_in_the_report() {
    let side = |marker: &str| {
        let data = json!({
            "OPENGENI_OPENAI_MODEL": format!("{marker}-default"),
            ALLOWED: format!("{marker}-allowed"),
            "OPENGENI_SERVICE_NAME": marker,
            "OPENGENI_OPENAI_BASE_URL": format!("https://{marker}.example/v1"),
            PRICES: prices(marker, 1_000_000),
        });
        secret("s", &data) + &pod("api", &[all_of("s")], &[]) + &worker(&[])
    };
    let diff = diff(&side("marker-one"), &side("marker-two"));
    assert_eq!((diff.breaking.len(), diff.changes.len(), diff.disagreements.len()), (2, 5, 1));
    let report = format!("{}{diff:?}", json!(diff));
    assert!(!report.contains("marker"), "{report}");
}

#[test]
fn a_value_that_moves_into_a_secret_that_can_be_seen_is_no_change() {
    let moved = secret("s", &json!({ALLOWED: "gpt-5"})) + &api(&[from_key(ALLOWED, "s", ALLOWED)]);
    let diff = diff(&api(&[set(ALLOWED, "gpt-5")]), &moved);
    assert_eq!((summary(&diff).as_str(), diff.changes.len()), ("safe", 0));
}

#[test]
fn a_worker_needs_the_encryption_key_of_its_api() {
    let old = api(&[]) + &worker(&[]);
    let with = |key| api(&[set(KEY, ONE_KEY)]) + &worker(&[set(KEY, key)]);
    assert_eq!(outcome(&old, &with(ONE_KEY)), "safe");
    assert_eq!(outcome(&old, &with(OTHER_KEY)), "breaks: two keys");
    assert_eq!(outcome(&old, &(api(&[set(KEY, ONE_KEY)]) + &worker(&[]))), "breaks: two keys");
    let unseen = |secret| api(&[from_key(KEY, "a", "k")]) + &worker(&[from_key(KEY, secret, "k")]);
    assert_eq!([outcome(&old, &unseen("a")), outcome(&old, &unseen("b"))], ["safe", CHANGE]);
    let split = Deployment::load(&inputs(&with(OTHER_KEY))).unwrap();
    assert_eq!(split.findings().sorted()[0].diagnostic().code().name, "workloads-disagree");
}

#[test]
fn every_api_is_held_against_every_worker() {
    let crane = [set(REGISTRY, &registry(&[json!({"id": "north/crane"})]))];
    let both = [set(REGISTRY, &registry(&[heron(), json!({"id": "north/crane"})]))];
    let old = api(&with_heron()) + &worker(&both) + &pod("small-worker", &[], &with_heron());
    assert_eq!(
        outcome(&old, &(old.clone() + &pod("canary-api", &[], &crane))),
        "breaks: small-worker"
    );
}

#[test]
fn a_worker_may_be_brought_into_line_with_its_api() {
    let dearer = [set(REGISTRY, &registry(&[heron()]).replace("2000000", "3000000"))];
    let side = |env: &[Value]| api(&with_heron()) + &worker(env);
    assert_eq!(outcome(&side(&dearer), &side(&with_heron())), "safe");
}

#[test]
fn a_worker_gets_only_the_turns_of_its_queue() {
    let other_queue = [set("OPENGENI_TEMPORAL_TASK_QUEUE", "other")];
    let two = api(&with_heron()) + &worker(&with_heron()) + &pod("next-worker", &[], &other_queue);
    assert_eq!(outcome(&two, &two), "safe");

    let unserved = Deployment::load(&inputs(&(api(&[]) + &worker(&other_queue)))).unwrap();
    let warning = unserved.findings().sorted()[0].diagnostic().message();
    assert_eq!(warning, "no worker polls the queue that api fills");
}

#[test]
fn too_many_different_apis_are_refused() {
    let with_window = |name: String, size: u32| {
        pod(&name, &[], &[set("OPENGENI_CONTEXT_WINDOW_TOKENS", &size.to_string())])
    };
    let side = |step: u32| -> String {
        let both = |n| {
            [format!("api-{n}"), format!("worker-{n}")]
                .map(|it| with_window(it, 500_000 + n * step))
        };
        (0..50).flat_map(both).collect()
    };
    assert_eq!(outcome(&side(0), &side(0)), "safe");
    assert!(Deployment::load(&inputs(&side(1))).is_err());
}

fn installation(namespace: &str, env: &[Value]) -> String {
    with_metadata(&(api(env) + &worker(env)), "namespace", &json!(namespace))
}

#[test]
fn namespaces_that_share_a_queue_of_one_server_share_their_turns() {
    let beside = |host, queue| {
        let host = set("OPENGENI_TEMPORAL_HOST", host);
        let prod = installation("prod", &[host.clone(), set(REGISTRY, &registry(&[heron()]))]);
        let staging = installation("staging", &[host, set("OPENGENI_TEMPORAL_TASK_QUEUE", queue)]);
        outcome(&prod, &(prod.clone() + &staging))
    };
    assert_eq!(beside("temporal.infra:7233", ""), "breaks: north/heron, staging/worker");
    assert_eq!(
        [beside("temporal.infra:7233", "staging"), beside("temporal:7233", "")],
        ["safe"; 2]
    );
}

#[test]
fn a_short_host_name_is_another_server_in_another_namespace() {
    let moved = |variable, address| {
        let [old, new] = ["blue", "green"].map(|it| installation(it, &[set(variable, address)]));
        outcome(&old, &new)
    };
    assert_eq!(moved("OPENGENI_TEMPORAL_HOST", "temporal:7233"), CHANGE);
    assert_eq!(moved("OPENGENI_DATABASE_URL", "postgres://app:p.w@db/one"), CHANGE);
    assert_eq!(moved("OPENGENI_DATABASE_URL", "postgres://app:pw@db.data.svc/one"), "safe");
    assert_eq!(moved("OPENGENI_OBJECT_STORAGE_BUCKET", "files"), "safe");
}

#[test]
fn each_installation_must_keep_a_worker() {
    let prod = installation("prod", &[]);
    let both = prod.clone() + &installation("staging", &[]);
    let lone_api = with_metadata(&api(&[]), "namespace", &json!("staging"));
    assert_eq!(outcome(&both, &prod), "cannot tell: no-worker");
    assert_eq!(outcome(&both, &(prod + &lone_api)), "cannot tell: no-worker");
}

#[test]
fn another_queue_may_be_added_with_a_worker_of_its_own() {
    let queue = [set("OPENGENI_TEMPORAL_TASK_QUEUE", "other")];
    let old = api(&with_heron()) + &worker(&with_heron());
    let unserved = old.clone() + &pod("next-api", &[], &queue);
    let served = unserved.clone() + &pod("next-worker", &[], &queue);
    assert_eq!(outcome(&old, &served), "safe");
    assert_eq!(outcome(&served, &served.replace("next-", "other-")), "safe");
    assert_eq!(outcome(&old, &unserved), "cannot tell: no-worker");
}
