//! Changes beside Secrets and ConfigMaps that are not in the manifests.

use crate::*;

const MODELS: &str = "cannot tell: unseen-models";

#[test]
fn the_same_secret_on_both_sides_is_only_mentioned() {
    let side = |name| {
        beside_secret(&[set("OPENGENI_SERVICE_NAME", name), from_key(REGISTRY, "models", "all")])
    };
    let diff = diff(&side("a"), &side("b"));
    assert_eq!(summary(&diff), "safe");
    assert_eq!(diff.assumed_unchanged, ["Secret `runtime`", "Secret `models`"]);
    assert_eq!(diff.unknown, [REGISTRY]);
}

#[test]
fn another_import_may_hold_anything() {
    let old = beside_secret(&[]);
    let map = json!({"configMapRef": {"name": "runtime"}});
    let with = |imports: &[Value]| pod("api", imports, &[]);
    assert_eq!(outcome(&old, &with(&[all_of("runtime-2")])), CHANGE);
    assert_eq!(outcome(&old, &with(&[])), CHANGE);
    assert_eq!(outcome(&with(&[]), &old), CHANGE);
    assert_eq!(outcome(&old, &with(&[map])), CHANGE);
    assert_eq!(
        outcome(&with(&[all_of("a"), all_of("b")]), &with(&[all_of("b"), all_of("a")])),
        CHANGE
    );
    let in_namespace = |name: &str| with_metadata(&old, "namespace", &json!(name));
    assert_eq!(outcome(&in_namespace("blue"), &in_namespace("green")), CHANGE);

    let prefixed = json!({"prefix": "OTEL_", "secretRef": {"name": "tracing"}});
    assert_eq!(outcome(&old, &with(&[all_of("runtime"), prefixed])), "safe");
}

#[test]
fn an_import_that_moves_behind_a_value_may_override_it() {
    let seen = secret("seen", &json!({ALLOWED: "gpt-5"}));
    let side = |first, last| seen.clone() + &pod("api", &[all_of(first), all_of(last)], &[]);
    assert_eq!(outcome(&side("runtime", "seen"), &side("seen", "runtime")), CHANGE);
}

#[test]
fn a_new_value_may_hide_the_one_in_the_secret() {
    let new = beside_secret(&[set(REGISTRY, &registry(&[heron()]))]);
    assert_eq!(outcome(&beside_secret(&[]), &new), CHANGE);
    assert_eq!(outcome(&beside_secret(&[]), &beside_secret(&[set(REGISTRY, "")])), CHANGE);
    assert_eq!(outcome(&beside_secret(&[]), &beside_secret(&[set(KEY, ONE_KEY)])), CHANGE);
    assert_eq!(outcome(&beside_secret(&[set(KEY, ONE_KEY)]), &beside_secret(&[])), CHANGE);
}

#[test]
fn another_reference_may_be_another_value() {
    for variable in [REGISTRY, PRICES, KEY, "OPENAI_BASE_URL"] {
        let side = |secret, key| api(&[from_key(variable, secret, key)]);
        assert_eq!(outcome(&side("s", "k"), &side("s", "k")), "safe");
        assert_eq!(outcome(&side("s", "k"), &side("t", "k")), CHANGE);
        assert_eq!(outcome(&side("s", "k"), &side("s", "l")), CHANGE);
        assert_eq!(outcome(&side("s", "k"), &api(&[])), CHANGE);
    }
    let seen = api(&[set(REGISTRY, &registry(&[heron()]))]);
    assert_eq!(outcome(&seen, &api(&[from_key(REGISTRY, "s", "k")])), CHANGE);
}

#[test]
fn a_secret_that_a_controller_makes_changes_with_its_object() {
    let side = |kind, spec| beside_secret(&[]) + &producer(kind, &spec);
    let external = |key: &str, interval: &str| {
        side(
            "ExternalSecret",
            json!({"refreshInterval": interval, "dataFrom": [{"extract": {"key": key}}]}),
        )
    };
    assert_eq!(outcome(&external("prod", "1h"), &external("prod", "5m")), "safe");
    assert_eq!(outcome(&external("prod", "1h"), &external("next", "1h")), CHANGE);

    let sealed =
        |key: &str, text: &str| side("SealedSecret", json!({"encryptedData": {key: text}}));
    assert_eq!(outcome(&sealed("NORTH_API_KEY", "AgA1"), &sealed("NORTH_API_KEY", "AgA2")), "safe");
    assert_eq!(outcome(&sealed(REGISTRY, "AgA1"), &sealed(REGISTRY, "AgA2")), CHANGE);
}

#[test]
fn a_providers_key_may_come_from_anywhere() {
    for variable in ["OPENGENI_OPENAI_API_KEY", AZURE_KEY, "NORTH_API_KEY"] {
        let models =
            registry(&[heron()]).replace(r#""apiKey":"n-1""#, r#""apiKeyEnv":"NORTH_API_KEY""#);
        let side = |secret, models: &str| {
            let north = from_key("NORTH_API_KEY", "north", "k");
            api(&[north, from_key(variable, secret, "k"), set(REGISTRY, models)])
        };
        assert_eq!(outcome(&side("s", &models), &side("t", &models)), "safe");
        let repriced = models.replace("2000000", "3000000");
        assert_eq!(outcome(&side("s", &models), &side("t", &repriced)), "breaks: north/heron");
    }
}

#[test]
fn a_registry_with_an_unseen_part_is_compared_as_text() {
    let side = |models: &str| {
        api(&[from_key("N", "s", "k"), set(REGISTRY, &models.replace("n-1", "$(N)"))])
    };
    let models = registry(&[heron()]);
    assert_eq!(outcome(&side(&models), &side(&models)), "safe");
    assert_eq!(outcome(&side(&models), &side(&models.replace("2000000", "3000000"))), CHANGE);
}

#[test]
fn a_renamed_registry_hides_no_other_change() {
    let side = |secret, rate| {
        api(&[from_key(REGISTRY, secret, "k"), set(PRICES, &prices("gpt-5.6-sol", rate))])
    };
    assert_eq!(outcome(&side("s", 1), &side("t", 2)), "breaks: gpt-5.6-sol, unseen-change");
}

#[test]
fn an_unseen_key_still_counts_as_set() {
    let azure = [
        set("OPENGENI_OPENAI_PROVIDER", "azure"),
        set("OPENGENI_AZURE_OPENAI_BASE_URL", "https://a.example/openai/v1"),
        set("OPENGENI_AZURE_OPENAI_AD_TOKEN", "t"),
        set(ALLOWED, "gpt-5.6-sol"),
    ];
    let with_key = [&azure[..], &[from_key(AZURE_KEY, "s", "k")]].concat();
    assert_eq!(outcome(&api(&azure), &api(&with_key)), "breaks: gpt-5.6-sol");

    let later = set("OPENGENI_CONFIG_RELEASE", "0.18.0");
    let with_gateway = api(&[later.clone(), from_key(GATEWAY_KEY, "s", "k")]);
    assert_eq!(outcome(&with_gateway, &api(&[later])), "breaks: deepseek-v4-flash-0731, kimi-k3");
}

#[test]
fn a_visible_change_may_reach_an_unseen_registry() {
    let side = |env: &[Value]| api(&[&[from_key(REGISTRY, "s", "k")], env].concat());
    assert_eq!(outcome(&side(&[]), &side(&[set(PRICES, &prices("north/heron", 1))])), MODELS);
    let default = |id| side(&[set(DEFAULT, id)]);
    assert_eq!(outcome(&default("north/heron"), &default("north/crane")), MODELS);
    let allowed = |ids| side(&[set(ALLOWED, ids)]);
    assert_eq!(outcome(&allowed("gpt-5"), &allowed("gpt-5,gpt-5.4")), "safe");
}

#[test]
fn a_change_must_reach_the_api_and_the_worker_alike() {
    let worker = pod("worker", &[], &[from_key(REGISTRY, "s", "k")]);
    let side = |models: &[Value]| api(&[set(REGISTRY, &registry(models))]) + &worker;
    assert_eq!(outcome(&side(&[heron()]), &side(&[heron()])), "safe");
    assert_eq!(outcome(&side(&[heron()]), &side(&[heron(), json!({"id": "north/crane"})])), CHANGE);
}

/// A variable's text before and after a change, and the other variables that both sides have.
type Edit = (&'static str, [String; 2], Vec<Value>);

fn sides((variable, texts, others): &Edit) -> [String; 2] {
    texts.each_ref().map(|text| beside_secret(&[&others[..], &[set(variable, text)]].concat()))
}

fn harmless_edits() -> Vec<Edit> {
    let crane = json!({"id": "north/crane", "aliases": ["crane"], "pricing": rates(1)});
    let both = registry(&[heron(), crane]);
    let texts = |old: &str, new: &str| [old.to_owned(), new.to_owned()];
    vec![
        (
            REGISTRY,
            texts(&registry(&[heron()]), &both),
            vec![set(DEFAULT, "gpt-5"), set(ALLOWED, "gpt-5")],
        ),
        (REGISTRY, texts(&both, &both.replace("n-1", "n-2").replace(',', ", ")), vec![]),
        (ALLOWED, texts("gpt-5", "gpt-5.4,gpt-5"), vec![]),
        (DEFAULT, texts("north/heron", "north/crane"), vec![set(REGISTRY, &both)]),
        (DEFAULT, texts("gpt-5", "gpt-5.4"), vec![set(ALLOWED, "gpt-5,gpt-5.4")]),
        ("OPENGENI_WEB_SEARCH_ENABLED", texts("true", "1"), vec![]),
        ("OPENGENI_CODEX_SUBSCRIPTION_ENABLED", texts("false", "true"), vec![]),
    ]
}

/// Each is safe if the Secret is empty.
fn risky_edits() -> Vec<Edit> {
    let texts = |old: &str, new: &str| [old.to_owned(), new.to_owned()];
    let mut sized = heron();
    sized["contextWindowTokens"] = json!(1_050_000);
    let later = || set("OPENGENI_CONFIG_RELEASE", "0.18.0");
    let fixed_limits = vec![later(), set(ALLOWED, "gpt-5.6-sol"), set(DEFAULT, "gpt-5.6-sol")];
    let no_other_models =
        || vec![set(REGISTRY, "[]"), set(ALLOWED, "gpt-5"), set(DEFAULT, "gpt-5")];
    let azure = ["https://a.example/openai/v1", "https://b.example/openai/v1"];
    vec![
        (PRICES, texts("{}", &prices("south/owl", 1)), vec![]),
        (PRICES, texts("{}", &prices("gpt-5.4", 1)), vec![set(REGISTRY, "[]")]),
        (PRICES, texts("{}", &prices("codex/gpt-5.6-sol", 1)), no_other_models()),
        (DEFAULT, texts("gpt-5.6-sol", "gpt-5.6-luna"), vec![]),
        (ALLOWED, texts("gpt-5.6-sol,gpt-5", "gpt-5"), vec![]),
        (REGISTRY, texts(&registry(&[heron()]), &registry(&[sized])), vec![]),
        (REGISTRY, texts("[]", &registry(&[heron()])), vec![]),
        (REGISTRY, texts("[]", &registry(&[json!({"id": "gpt-5.4"})])), vec![]),
        ("OPENGENI_AZURE_OPENAI_BASE_URL", texts(azure[0], azure[1]), vec![]),
        ("OPENGENI_CONTEXT_WINDOW_TOKENS", texts("1050000", "900000"), fixed_limits),
    ]
}

#[test]
fn a_change_passes_if_it_is_safe_whatever_the_secret_holds() {
    for edit in harmless_edits() {
        let [old, new] = sides(&edit);
        assert_eq!(outcome(&old, &new), "safe", "{edit:?}");
    }
    let turned_on = beside_secret(&[set("OPENGENI_CODEX_SUBSCRIPTION_ENABLED", "true")]);
    assert_eq!(outcome(&beside_secret(&[]), &turned_on), "safe");
}

#[test]
fn a_change_cannot_be_told_if_that_depends_on_the_secret() {
    for edit in risky_edits() {
        let [old, new] = sides(&edit);
        assert_eq!(outcome(&old, &new), MODELS, "{edit:?}");
        let listed = external_secret(&[("OPENGENI_OPENAI_API_KEY", 1), (KEY, 1)]);
        assert_eq!(outcome(&(old + &listed), &(new + &listed)), "safe", "{edit:?}");
    }
}

#[test]
fn a_break_that_is_seen_raises_no_doubt_beside_it() {
    let old = beside_secret(&[set(REGISTRY, &registry(&[heron()]))]);
    assert_eq!(outcome(&old, &old.replace("2000000", "3000000")), "breaks: north/heron");
}

#[test]
fn a_new_side_may_not_load_if_it_needs_more_of_the_secret() {
    let side = |is_required| beside_secret(&[set("OPENGENI_AUTH_REQUIRED", is_required)]);
    assert_eq!(outcome(&side("false"), &side("true")), "cannot tell: unseen-requirement");
    assert_eq!(outcome(&side("true"), &side("1")), "safe");
    let listed = |text: String| text + &external_secret(&[("OPENGENI_ACCESS_KEY", 1)]);
    assert_eq!(outcome(&listed(side("false")), &listed(side("true"))), "safe");
}

#[test]
fn one_env_file_says_nothing_of_keys_that_a_producer_gains() {
    let listed = external_secret(&[(KEY, 1)]);
    let opened = listed.replace(r#""data":"#, r#""dataFrom":[{"extract":{"key":"more"}}],"data":"#);
    let [old, new] = [listed, opened].map(|producer| {
        let mut inputs = inputs(&(beside_secret(&[]) + &producer));
        inputs.files.push(Source::new("secret.env", format!("{KEY}={ONE_KEY}")).into());
        inputs
    });
    assert_eq!([summary(&diff_of(&old, &new)), summary(&diff_of(&new, &new))], [CHANGE, "safe"]);
}
