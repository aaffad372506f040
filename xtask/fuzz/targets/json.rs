#![no_main]

use opengeni_config::contracts::{Latency, TurnExecutionPolicyV1};
use opengeni_config::pricing::{PriceList, Reply, Usage};
use opengeni_config::settings::{Kind, Variable};
use opengeni_config::{Config, Env, Report};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let documents = Variable::all().filter(|variable| variable.kind == Kind::Json);
    let env: Env = documents.map(|variable| (variable.name, text)).collect();
    let mut report = Report::default();
    let config = Config::read(&env, &mut report);
    assert!(report.diagnostics().iter().all(|it| !it.message().contains(char::is_control)));
    for model in config.catalog().with_codex().models() {
        assert!(config.catalog().with_codex().get(model.id()).is_some());
        model.provider().request().ok();
    }

    if let Ok(policy) = TurnExecutionPolicyV1::from_json(text) {
        let written = serde_json::to_string(&policy).unwrap();
        assert_eq!(TurnExecutionPolicyV1::from_json(&written), Ok(policy));
    }
    if let Ok(reply) = Reply::from_json(text) {
        config.catalog().models().iter().for_each(|model| drop(model.cost(&reply, Latency::Fast)));
    }
    if let Ok(usage) = Usage::from_json(text) {
        PriceList::built_in(Default::default()).cost("gpt-5", &usage).ok();
    }
});
