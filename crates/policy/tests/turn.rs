//! A turn from acceptance to charge.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_catalog::{Catalog, DefinitionField};
use opengeni_contracts::{Id, ModelSource, ReasoningEffort, Source, TurnExecutionPolicyV1};
use opengeni_input::Keyword;
use opengeni_policy::{
    Blocked, Breakage, Charge, PolicyError, Request, Turn, TurnRow, WorkspacePolicy, breakages,
    metadata, resolve, verify,
};
use opengeni_pricing::{CostError, Micros, Tokens, Usage};
use opengeni_settings::{Billing, Env};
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
        TurnRow { model: &policy.product_model_id, reasoning_effort: policy.reasoning_effort },
    )
}

proptest! {
    #[test]
    fn a_resolved_policy_survives_storage_and_verifies(
        id in "[^g]\\PC{0,12}",
        alias in "[^g]\\PC{13,20}",
        effort in prop::sample::select(ReasoningEffort::ALL),
        source in prop::sample::select(Source::ALL),
    ) {
        let catalog = catalog(&json!([{"id": id, "aliases": [alias]}]));
        let model_source = ModelSource::from_parts(source, (source == Source::Explicit).then_some(alias.as_str())).unwrap();
        let policy = resolve(&catalog, Request { model: &alias, model_source, reasoning_effort: effort, reasoning_source: source }).unwrap();

        let mut stored = serde_json::Map::new();
        metadata::write(&mut stored, &policy);
        let stored = serde_json::from_str(&Value::Object(stored).to_string()).unwrap();
        prop_assert_eq!(metadata::read(&stored), Ok(Some(policy.clone())));
        let turn = run(&catalog, &policy).unwrap();
        prop_assert_eq!((turn.model().id().as_str(), turn.reasoning_effort()), (id.as_str(), effort));
    }
}

/// Version 1 of the stored format, as the TypeScript API writes it. Every release must pass this.
#[test]
fn a_stored_policy_is_read_and_written_to_the_byte() {
    let stored = concat!(
        r#"{"schemaVersion":1,"productModelId":"gpt-5.6-sol","requestedModelId":null,"modelSource":"deployment","#,
        r#""reasoningEffort":"low","reasoningSource":"deployment","providerId":"openai","upstreamModelId":"gpt-5.6-sol","#,
        r#""wireApi":"responses","credentialSource":{"kind":"deployment","mechanism":"api_key"},"#,
        r#""billing":{"upstreamPayer":"deployment","metering":"opengeni_credits"},"#,
        r#""definitionVersion":"sha256:9de089377b914cec49ad1ffb2a7d47cc449841ab13ccca60330b78d7ff90991f"}"#,
    );
    let policy: TurnExecutionPolicyV1 = serde_json::from_str(stored).unwrap();
    assert_eq!(serde_json::to_string(&policy).unwrap(), stored);

    let (env, catalog) = (Env::default(), Catalog::load(&Env::default()).unwrap());
    assert!(run(&catalog, &policy).is_ok());
    assert_eq!(
        resolve(&catalog, Request::defaults(&opengeni_settings::Models::load(&env).unwrap())),
        Ok(policy)
    );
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
fn the_charge_follows_metering_and_billing() {
    let catalog = heron();
    let usage = Usage::from(Tokens { input: 300_000, cached: 0, output: 1_000 });
    let charge = |model, variables: &[(&str, &str)]| {
        let billing = Billing::load(&variables.iter().copied().collect()).unwrap();
        run(&catalog, &accept(&catalog, model)).unwrap().charge(&billing, &usage)
    };
    let figures = |charge: Charge| (charge.tokens(), charge.debit());
    let managed = [("OPENGENI_USAGE_LIMITS_MODE", "managed")];
    let stripe = [
        ("OPENGENI_BILLING_MODE", "stripe"),
        ("OPENGENI_STRIPE_SECRET_KEY", "s"),
        ("OPENGENI_STRIPE_WEBHOOK_SECRET", "w"),
    ];

    assert_eq!(charge("heron", &[]).map(figures), Ok((301_000, Micros(0))));
    for debiting in [&managed[..], &stripe] {
        assert_eq!(charge("gpt-5.6-sol", debiting).map(figures), Ok((301_000, Micros(1_912_500))));
        assert_eq!(charge("codex/gpt-5.6-sol", debiting).map(figures), Ok((0, Micros(0))));
        assert_eq!(charge("bird", debiting), Err(CostError::MissingPricing("heron".into())));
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
    let (catalog, usage) = (heron(), Usage::from(Tokens { input: 9, cached: 3, output: 1 }));
    let billing =
        Billing::load(&Env::from_iter([("OPENGENI_USAGE_LIMITS_MODE", "managed")])).unwrap();
    let allocations = allocation_counter::measure(|| {
        for model in ["gpt-5.6-sol", "codex/gpt-5.6-sol"] {
            let turn = run(&catalog, &accept(&catalog, model)).unwrap();
            assert!(turn.clone().charge(&billing, &usage).is_ok());
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_turn_outlives_its_catalog_on_another_thread() {
    let turn = run(&heron(), &accept(&heron(), "bird")).unwrap();
    assert_eq!(std::thread::spawn(move || turn.context().window_tokens).join().unwrap(), 1_050_000);
}
