//! A usage object as the cost function of `@opengeni/config` takes it: any number is a count.

use serde_json::Value;

use super::keys::{
    CACHED, INPUT, INPUT_DETAILS, OUTPUT, REQUESTS, REQUESTS_IN_SNAKE_CASE, TOTAL, first_filled,
    first_present, records,
};
use super::{MalformedUsage, Tokens, Usage};

const NOT_REQUESTS: MalformedUsage = MalformedUsage::new(REQUESTS, "is not a list of objects");

pub(super) fn usage(usage: &Value) -> Result<Usage, MalformedUsage> {
    check(usage)?;
    let requests = match &usage[REQUESTS] {
        Value::Array(listed) if !listed.is_empty() => listed,
        Value::Array(_) | Value::Null => std::slice::from_ref(usage),
        _ => return Err(NOT_REQUESTS),
    };
    let mut sum = Usage::from_iter([]);
    for request in requests {
        if !request.is_object() {
            return Err(NOT_REQUESTS);
        }
        check(request)?;
        add(&mut sum, request);
    }
    Ok(sum)
}

fn add(sum: &mut Usage, request: &Value) {
    let largest = |keys: &[&str]| keys.iter().filter_map(|key| count(&request[key])).max();
    let mut input = count(&request[INPUT.sdk]);
    let mut output = count(&request[OUTPUT.sdk]);
    let mut cached = cached_counts(&request[INPUT_DETAILS.sdk]).fold(0, u64::saturating_add);

    // The package knows only the SDK's spelling, and whatever it charges for must cost the same
    // here. Gateways send several spellings at once, and fill the unused ones with 0.
    let providers_input = largest(&INPUT.of_providers());
    let providers_output = largest(&OUTPUT.of_providers());
    let is_zero = |count: Option<u64>| count.unwrap_or(0) == 0;
    if is_zero(input.max(output)) && !is_zero(providers_input.max(providers_output)) {
        (input, output) = (providers_input, providers_output);
        let details = INPUT_DETAILS.of_providers().map(|key| &request[key]);
        cached = details.into_iter().flat_map(cached_counts).max().unwrap_or(0);
    }

    let tokens = Tokens { input: input.unwrap_or(0), cached, output: output.unwrap_or(0) };
    let mut total = tokens.input.saturating_add(tokens.output);
    if input.is_none() || output.is_none() {
        total = total.max(largest(&TOTAL).unwrap_or(0));
    }
    sum.requests.push(tokens);
    sum.total_tokens = sum.total_tokens.saturating_add(total);
}

/// Every spelling of the cached count, in every record of `details`.
fn cached_counts(details: &Value) -> impl Iterator<Item = u64> {
    records(details).iter().flat_map(|record| CACHED.map(|key| count(&record[key]))).flatten()
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "it should round down and saturate"
)]
fn count(value: &Value) -> Option<u64> {
    value.as_f64().map(|number| number as u64)
}

/// Refuses what would otherwise pass for zero tokens.
fn check(usage: &Value) -> Result<(), MalformedUsage> {
    let entries = usage.as_object().ok_or(MalformedUsage::NO_COUNTS)?;
    let is_count = |value: &Value| value.is_number() || value.is_null();
    for key in INPUT.all().into_iter().chain(OUTPUT.all()).chain(TOTAL) {
        if !is_count(&usage[key]) {
            return Err(MalformedUsage::new(key, "is not a number"));
        }
    }
    let is_record = |it: &Value| it.is_object() && CACHED.iter().all(|key| is_count(&it[key]));
    for key in INPUT_DETAILS.all() {
        if !usage[key].is_null() && !records(&usage[key]).iter().all(is_record) {
            let predicate = "is not a record of numbers, or a list of such records";
            return Err(MalformedUsage::new(key, predicate));
        }
    }

    let has_counts = first_present(usage, &INPUT.all()).is_some()
        || first_present(usage, &OUTPUT.all()).is_some()
        || first_filled(usage, &INPUT_DETAILS.all()).is_some()
        || entries.contains_key(REQUESTS);
    let is_harmless = |key: &str| {
        TOTAL.contains(&key)
            || INPUT_DETAILS.all().contains(&key)
            || (key == REQUESTS_IN_SNAKE_CASE && usage[key].is_null())
    };
    if has_counts || entries.keys().all(|key| is_harmless(key)) {
        Ok(())
    } else {
        Err(MalformedUsage::NO_COUNTS)
    }
}
