#![no_main]

use opengeni_config::contracts::{Latency, TurnExecutionPolicyV1};
use opengeni_config::policy::{self, Request, TurnIds, TurnRow};
use opengeni_config::pricing::{PriceList, Usage};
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
    let request = Request::defaults(&config.settings().models);
    let (model, reasoning_effort) = (request.model, request.reasoning_effort);
    let row = TurnRow { model, reasoning_effort, latency: Latency::Standard };
    let accepted = policy::resolve(config.catalog(), request);
    if let Ok(turn) = accepted.and_then(|it| policy::verify(config.catalog(), &it, row)) {
        let mut meter = turn.meter(TurnIds { session: "s", turn: "t", dispatch: "d" });
        drop(meter.call().reply(text));
        let mut call = meter.call();
        text.lines().for_each(|event| call.push(event));
        drop(call.finish());
    }
    if let Ok(usage) = Usage::from_json(text) {
        PriceList::built_in(Default::default()).cost("gpt-5", &usage).ok();
    }
});
