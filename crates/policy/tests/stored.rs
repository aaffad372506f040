//! The stored format, as the TypeScript API of each release writes it. Every release must pass these.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_contracts::Release;
use opengeni_policy::{
    Catalog, Env, Latency, Models, PolicyError, Request, Turn, TurnExecutionPolicyV1, TurnRow,
    resolve, verify,
};

const BY_0_6_9: &str = concat!(
    r#"{"schemaVersion":1,"productModelId":"gpt-5.6-sol","requestedModelId":null,"modelSource":"deployment","#,
    r#""reasoningEffort":"low","reasoningSource":"deployment","providerId":"openai","upstreamModelId":"gpt-5.6-sol","#,
    r#""wireApi":"responses","credentialSource":{"kind":"deployment","mechanism":"api_key"},"#,
    r#""billing":{"upstreamPayer":"deployment","metering":"opengeni_credits"},"#,
    r#""definitionVersion":"sha256:9de089377b914cec49ad1ffb2a7d47cc449841ab13ccca60330b78d7ff90991f"}"#,
);

const BY_0_18_0: &str = concat!(
    r#"{"schemaVersion":1,"productModelId":"gpt-5.6-sol","requestedModelId":null,"modelSource":"deployment","#,
    r#""reasoningEffort":"low","reasoningSource":"deployment","latencyMode":"standard","latencyModeSource":"deployment","#,
    r#""providerId":"openai","upstreamModelId":"gpt-5.6-sol","#,
    r#""wireApi":"responses","credentialSource":{"kind":"deployment","mechanism":"api_key"},"#,
    r#""billing":{"upstreamPayer":"deployment","metering":"opengeni_credits"},"#,
    r#""definitionVersion":"sha256:4b220d5a76fc8872819fa481102f3802b0ec00fa30fb6c4adb6c805e35deba50"}"#,
);

fn env(release: Release) -> Env {
    Env::from_iter([(Release::VARIABLE, release.as_str())])
}

fn run(release: Release, stored: &str) -> Result<Turn, PolicyError> {
    let policy = TurnExecutionPolicyV1::from_json(stored).unwrap();
    let row = TurnRow {
        model: &policy.product_model_id,
        reasoning_effort: policy.reasoning_effort,
        latency: policy.latency_mode(),
    };
    verify(&Catalog::load(&env(release)).unwrap(), &policy, row)
}

#[test]
fn each_release_writes_and_reads_its_policy_to_the_byte() {
    for (release, stored) in [(Release::V0_6_9, BY_0_6_9), (Release::V0_18_0, BY_0_18_0)] {
        let policy: TurnExecutionPolicyV1 = serde_json::from_str(stored).unwrap();
        assert_eq!(serde_json::to_string(&policy).unwrap(), stored);
        assert!(run(release, stored).is_ok());

        let (catalog, models) =
            (Catalog::load(&env(release)).unwrap(), Models::load(&env(release)).unwrap());
        assert_eq!(resolve(&catalog, Request::defaults(&models)), Ok(policy));
    }
}

#[test]
fn a_policy_of_0_6_9_opens_under_0_18_0_as_standard_and_its_digest_has_moved() {
    let policy = TurnExecutionPolicyV1::from_json(BY_0_6_9).unwrap();
    let opened = policy.clone().into_release(Release::V0_18_0).unwrap();
    assert_eq!(opened.latency.map(|latency| latency.mode), Some(Latency::Standard));
    assert_eq!(TurnExecutionPolicyV1 { latency: None, ..opened }, policy);
    let drift = run(Release::V0_18_0, BY_0_6_9).unwrap_err().to_string();
    assert!(drift.ends_with("definitionVersion (it was accepted under release 0.6.9)"), "{drift}");
}

#[test]
fn a_policy_of_0_18_0_is_refused_under_0_6_9_by_its_key() {
    assert_eq!(
        run(Release::V0_6_9, BY_0_18_0).unwrap_err().to_string(),
        "the policy's `latencyMode` belongs to release 0.18.0, but 0.6.9 is in use; \
         if the deployment runs 0.18.0, set OPENGENI_CONFIG_RELEASE=0.18.0 \
         or pass --release 0.18.0 to the command"
    );
}
