//! A turn from acceptance to charge.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_catalog::{Catalog, DefinitionField};
use opengeni_contracts::{
    Id, Latency, ModelSource, ReasoningEffort, Release, Source, TurnExecutionPolicyV1,
};
use opengeni_input::Keyword;
use opengeni_policy::{
    Blocked, Breakage, PolicyError, Request, Turn, TurnRow, WorkspacePolicy, breakages, metadata,
    resolve, verify,
};
use opengeni_pricing::Tokens;
use opengeni_settings::Env;
use proptest::prelude::*;
use serde_json::{Value, json};

const HIGH: ReasoningEffort = ReasoningEffort::High;

fn catalog(models: &Value) -> Catalog {
    let registry = json!([{"id": "north", "baseUrl": "https://north.example", "apiKey": "k", "models": models}]);
    let env = [
        ("OPENGENI_MODEL_PROVIDERS_JSON", registry.to_string()),
        ("OPENGENI_CODEX_SUBSCRIPTION_ENABLED", "1".into()),
    ];
    Catalog::load(&env.into_iter().collect()).unwrap()
}

fn heron() -> Catalog {
    catalog(&json!([{"id": "heron", "aliases": ["bird", "wader"]}]))
}

fn accept(catalog: &Catalog, model: &str) -> TurnExecutionPolicyV1 {
    resolve(catalog, Request::explicit(model, HIGH, Source::Session)).unwrap()
}

fn run(catalog: &Catalog, policy: &TurnExecutionPolicyV1) -> Result<Turn, PolicyError> {
    verify(
        catalog,
        policy,
        TurnRow {
            model: &policy.product_model_id,
            reasoning_effort: policy.reasoning_effort,
            latency: policy.latency_mode(),
        },
    )
}

proptest! {
    #[test]
    fn a_resolved_policy_survives_storage_and_verifies(
        id in "[^g]\\PC{0,12}",
        alias in "[^g]\\PC{13,20}",
        effort in prop::sample::select(Release::default().words::<ReasoningEffort>().collect::<Vec<_>>()),
        source in prop::sample::select(Source::ALL),
    ) {
        let catalog = catalog(&json!([{"id": id, "aliases": [alias]}]));
        let model_source = ModelSource::from_parts(source, (source == Source::Explicit).then_some(alias.as_str())).unwrap();
        let policy = resolve(&catalog, Request { model_source, ..Request::explicit(&alias, effort, source) }).unwrap();

        let mut stored = serde_json::Map::new();
        metadata::write(&mut stored, &policy);
        let stored = serde_json::from_str(&Value::Object(stored).to_string()).unwrap();
        prop_assert_eq!(metadata::read(&stored), Ok(Some(policy.clone())));
        let turn = run(&catalog, &policy).unwrap();
        prop_assert_eq!((turn.model().id().as_str(), turn.reasoning_effort()), (id.as_str(), effort));
    }
}

#[test]
fn a_drift_says_what_moved() {
    let policy = accept(&heron(), "heron");
    let refusal = |model| run(&catalog(&json!([model])), &policy).unwrap_err().to_string();
    assert_eq!(
        refusal(json!({"id": "heron", "upstreamModelId": "heron-4"})),
        "`heron` has changed since the turn was accepted: upstreamModelId, definitionVersion"
    );
    assert!(
        refusal(json!({"id": "heron", "contextWindowTokens": 500_000}))
            .contains(": definitionVersion (its price, limits")
    );
}

#[test]
fn breakages_name_the_turns_that_fail() {
    let (old, bird) = (heron(), Id::from_static("bird"));
    let changed = |fields: &[_], lost_aliases: &[_]| {
        Some(Breakage::Changed { fields: fields.into(), lost_aliases: lost_aliases.into() })
    };
    for (models, expected) in [
        (
            json!([{"id": "heron", "aliases": ["wader", "bird", "new"], "label": "Heron"}, {"id": "egret"}]),
            None,
        ),
        (json!([{"id": "egret", "aliases": ["heron", "bird"]}]), Some(Breakage::Removed)),
        (
            json!([{"id": "heron", "aliases": ["wader"]}, {"id": "egret", "aliases": ["bird"]}]),
            changed(&[], &[bird]),
        ),
        (
            json!([{"id": "heron", "aliases": ["bird", "wader"], "reasoningEffort": true}]),
            changed(&[DefinitionField::Capabilities], &[]),
        ),
    ] {
        let new = catalog(&models);
        assert_eq!(run(&new, &accept(&old, "bird")).is_ok(), expected.is_none(), "{models}");
        assert_eq!(
            breakages(&old, &new).map(|(_, breakage)| breakage).collect::<Vec<_>>(),
            Vec::from_iter(expected)
        );
    }
}

#[test]
fn a_workspace_is_checked_by_id_and_real_provider() {
    let catalog = heron();
    let policy: WorkspacePolicy =
        serde_json::from_value(json!({"allowedProviders": ["north"], "allowedModels": ["heron"]}))
            .unwrap();
    assert_eq!(policy.check_model(&catalog, "bird"), Ok(()));
    assert_eq!(policy.check_model(&catalog, "unlisted"), Err(Blocked::Provider));
    assert!(
        serde_json::from_value::<WorkspacePolicy>(
            json!({"allowed_providers": [], "allowedModels": null})
        )
        .is_err()
    );
}

#[test]
fn per_turn_calls_do_not_allocate() {
    let usage = Tokens { input: 9, cached: 3, output: 1 }.into();
    for release in Release::ALL {
        let env = [
            (Release::VARIABLE, release.as_str()),
            ("OPENGENI_USAGE_LIMITS_MODE", "managed"),
            ("OPENGENI_CODEX_SUBSCRIPTION_ENABLED", "1"),
            ("OPENGENI_SUPERGROK_SUBSCRIPTION_ENABLED", "1"),
            ("OPENGENI_VERCEL_AI_GATEWAY_API_KEY", "k"),
        ];
        let catalog = Catalog::load(&Env::from_iter(env)).unwrap();
        let models = catalog.for_turns().models();
        // A model's digest is hashed on its first use.
        for model in models {
            model.definition_version();
        }
        let allocations = allocation_counter::measure(|| {
            for (model, latency) in
                models.iter().flat_map(|it| it.latency_modes().map(move |mode| (it, mode)))
            {
                let request = Request::explicit(model.id(), HIGH, Source::Session)
                    .with_latency(latency, Source::Session);
                let turn = run(&catalog, &resolve(&catalog, request).unwrap()).unwrap();
                assert!(turn.clone().model().estimate(&usage, latency).is_ok());
            }
        });
        assert_eq!(allocations.count_total, 0, "{release}");
    }
}

#[test]
fn a_turn_without_a_policy_is_explicit_only_if_a_person_or_the_api_made_it() {
    let row = TurnRow { model: "bird", reasoning_effort: HIGH, latency: Latency::Standard };
    let sources = ["user", "api", "scheduled_task"].map(|origin| {
        let policy = resolve(&heron(), Request::for_turn_without_policy(row, origin)).unwrap();
        (policy.model_source, policy.reasoning_source)
    });
    let explicit = (ModelSource::Explicit(Id::from_static("bird")), Source::Explicit);
    assert_eq!(
        sources,
        [explicit.clone(), explicit, (ModelSource::Continuation, Source::Continuation)]
    );
}

#[test]
fn history_is_compacted_before_the_window_is_full() {
    let threshold = |model| {
        let catalog = catalog(&json!([model]));
        run(&catalog, &accept(&catalog, "heron")).unwrap().context().compaction_threshold_tokens
    };
    assert_eq!(threshold(json!({"id": "heron"})), 945_000);
    assert_eq!(
        threshold(
            json!({"id": "heron", "contextWindowTokens": 400_000, "autoCompactTokenLimit": 800_000})
        ),
        360_000
    );
}

#[test]
fn a_turn_outlives_its_catalog_on_another_thread() {
    let turn = run(&heron(), &accept(&heron(), "bird")).unwrap();
    assert_eq!(std::thread::spawn(move || turn.context().window_tokens).join().unwrap(), 1_050_000);
}
