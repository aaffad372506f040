//! Recognises the deliberate differences of `docs/parity.md`, each as narrowly as it is stated.

use opengeni_config::input::js;
use opengeni_config::pricing::Reply;
use opengeni_config::settings::names::*;
use opengeni_config::{Diagnostic, Release};
use serde_json::{Value, json};

use crate::case::{Call, Case};
use crate::eval::Answer;
use crate::operations::Outcome;
use crate::parity::wrong_result;

/// Below this cost, no product on the way to it reaches 2^53.
const EXACT_MICROS: f64 = 9e9;

pub(super) fn explain(case: &Case, ours: &Answer<'_>) -> Option<&'static str> {
    let refusals = || ours.errors.iter().map(|error| refusal(case, error));
    let reasons: Option<Vec<_>> = match &case.calls {
        // An error of our own can hide the rule that the reference tripped over.
        None => return refusals().flatten().next(),
        Some(_) if !ours.errors.is_empty() => refusals().collect(),
        Some(calls) => {
            let differing = calls
                .iter()
                .zip(&ours.results)
                .filter(|(call, ours)| wrong_result(call, ours).is_some());
            differing.map(|(call, ours)| result(case, call, ours)).collect()
        }
    };
    reasons?.first().copied()
}

fn refusal(case: &Case, error: &Diagnostic) -> Option<&'static str> {
    let variable = error.variables().first()?.as_str();
    let text = case.env.get(variable).map_or("", String::as_str);
    let message = error.message();
    let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
    let part = serde_json::from_str::<Value>(text)
        .ok()
        .and_then(|json| json.pointer(error.path()).cloned());
    Some(match (error.code().name, variable) {
        ("misspelt-key", _) | ("misplaced-key", OPENGENI_MODEL_PRICING_JSON) => "dropped-key",
        ("misplaced-key", _) if says(&["/pricing/", "/marginBps", "/inputTokenTiers"]) => {
            "dropped-key"
        }
        // Beside plain rates, the reference ignores a `default` however broken it is.
        (_, OPENGENI_MODEL_PROVIDERS_JSON) if has_both_pricing_shapes(text, error.path()) => {
            "dropped-key"
        }
        (_, OPENGENI_API_PORT | OPENGENI_WORKER_HTTP_PORT)
            if js::whole_number(text) > Some(65_535) =>
        {
            "early-refusal"
        }
        (_, OPENGENI_DB_SCHEMA | OPENGENI_OPENAI_ALLOWED_REASONING_EFFORTS) => "early-refusal",
        _ if says(&["line break", "<redacted>", "an assignment", "of a subscription"]) => {
            "early-refusal"
        }
        _ if says(&[
            "JavaScript",
            "surrogate",
            "end of hex escape",
            "128 levels",
            "number out of range",
        ]) =>
        {
            "unportable-json"
        }
        (_, OPENGENI_SANDBOX_WARM_RATE_MICROS_PER_SECOND_JSON)
            if !error.path().is_empty()
                && part.is_some_and(|rate| {
                    !rate.is_number() && rate.as_str().is_none_or(js::is_blank)
                }) =>
        {
            "warm-rate"
        }
        _ if says(&["`constructor`"])
            || (says(&["does not send"]) && text.contains("constructor")) =>
        {
            "plain-names"
        }
        _ => return None,
    })
}

fn has_both_pricing_shapes(registry: &str, path: &str) -> bool {
    let pricing = path.split_once("/pricing").and_then(|(model, _)| {
        serde_json::from_str::<Value>(registry).ok()?.pointer(&format!("{model}/pricing")).cloned()
    });
    pricing.is_some_and(|it| {
        it.get("default").is_some() && it.get("inputMicrosPerMillionTokens").is_some()
    })
}

fn result(case: &Case, call: &Call, ours: &Outcome) -> Option<&'static str> {
    let micros = call.ok.as_ref().and_then(|ok| match call.op.as_str() {
        "cost" => ok.as_f64(),
        "costBreakdown" => ok["creditCostMicros"].as_f64(),
        "charge" => ok["debitMicros"].as_f64(),
        _ => None,
    });
    let is_huge = micros.is_some_and(|micros| micros > EXACT_MICROS);
    let names_a_method = |value: &&Value| value.to_string().contains("\"constructor\"");
    let is_unset = |name| case.env.get(name).is_none_or(|text| js::is_blank(text));
    let template = OPENGENI_AGENT_INSTRUCTIONS_TEMPLATE;
    Some(match ours {
        Outcome::Error("invalid-workspace-id") => "workspace-id",
        Outcome::Error("malformed-usage")
            if call.op != "charge" || has_a_dropped_request_count(call) =>
        {
            "usage"
        }
        Outcome::Ok(ours) if call.op == "stream" || call.op == "turn" => {
            return in_streams(case, call, ours);
        }
        _ if is_huge => "exact-money",
        _ if [Some(&call.args), call.ok.as_ref(), Some(&json!(ours))]
            .iter()
            .flatten()
            .any(names_a_method) =>
        {
            "plain-names"
        }
        _ if call.args.to_string().contains(template) && is_unset(template) => {
            "default-instructions"
        }
        _ => return None,
    })
}

/// `worker.ts` knows of the counts that the worker drops from a reply, but not from its requests.
fn has_a_dropped_request_count(call: &Call) -> bool {
    Reply::from_value(&call.args["reply"]).is_err_and(|error| error.key() == "requestUsageEntries")
}

/// Each call of a turn that differs must have a reason of its own.
fn in_streams(case: &Case, call: &Call, ours: &Value) -> Option<&'static str> {
    let theirs = call.ok.as_ref()?;
    let Some(calls) = call.args["calls"].as_array() else {
        return in_stream(case, &call.args, ours, theirs);
    };
    let mut reason = None;
    for (at, call) in calls.iter().enumerate().filter(|(at, _)| ours[at] != theirs[at]) {
        reason = Some(in_stream(case, call, &ours[at], &theirs[at])?);
    }
    reason
}

fn in_stream(case: &Case, call: &Value, ours: &Value, theirs: &Value) -> Option<&'static str> {
    let events = call["events"].as_array().map_or(&[][..], Vec::as_slice);
    let has_a_fraction = |event: &Value| {
        let usage = &event.get("response").unwrap_or(event)["usage"];
        ["prompt_tokens", "completion_tokens", "input_tokens", "output_tokens"]
            .iter()
            .any(|key| usage[key].is_f64())
    };
    let is_doubted = match call.get("compaction") {
        Some(reply) => Reply::from_value(reply).is_err(),
        None => events.iter().any(has_a_fraction),
    };
    let is_by_place = |answer: &Value| answer.to_string().contains("d1:response-");
    let loses_usage = case.env.get(Release::VARIABLE).is_none_or(|release| release == "0.6.9")
        && events.iter().any(|chunk| chunk["usage"].is_object())
        && events.last().is_some_and(|chunk| !chunk["usage"].is_object());
    let ends = events.iter().filter(|event| event["response"].get("status").is_some());
    let costs = [&theirs["debit"]["requestedAmountMicros"], &theirs["usage"]["providerCostMicros"]];
    if ours["fails"] == true && is_doubted {
        Some("usage")
    } else if costs.iter().any(|micros| micros.as_f64() > Some(EXACT_MICROS)) {
        Some("exact-money")
    } else if is_by_place(ours) || (is_by_place(theirs) && ends.count() > 1) {
        Some("reply-without-id")
    } else if loses_usage {
        Some("chunk-after-usage")
    } else {
        None
    }
}
