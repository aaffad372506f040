//! A usage object as OpenGeni's worker takes it: a count is whole, and of a size that it believes.
//!
//! Where the worker would leave out an input or output count, or has too little to price, it charges
//! less or nothing in silence. Here that is an error.

use opengeni_input::js;
use serde::Serialize;
use serde_json::Value;

use super::keys::{
    CACHE_WRITE, CACHED, INPUT, INPUT_DETAILS, Key, OUTPUT, OUTPUT_DETAILS, REASONING, REQUESTS,
    REQUESTS_IN_SNAKE_CASE, TOTAL, first_filled, first_present, records,
};
use super::{MalformedUsage, Tokens};

/// What the worker records of a call's tokens. A count that the provider did not give is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TokenCounts {
    /// All input, cached or not.
    #[serde(rename = "inputTokens")]
    pub input: Option<u64>,
    /// All output, reasoning included.
    #[serde(rename = "outputTokens")]
    pub output: Option<u64>,
    /// The part of the input that was read from a cache.
    #[serde(rename = "cachedTokens")]
    pub cached: Option<u64>,
    /// The part of the input that was written to a cache. It has no price of its own.
    #[serde(rename = "cacheWriteTokens")]
    pub cache_write: Option<u64>,
    /// The part of the output that was reasoning.
    #[serde(rename = "reasoningTokens")]
    pub reasoning: Option<u64>,
    /// What counts towards a cap: input and output, or the reported total where one is lacking.
    #[serde(rename = "totalTokens")]
    pub total: u64,
}

impl From<TokenCounts> for Tokens {
    fn from(counts: TokenCounts) -> Self {
        Self {
            input: counts.input.unwrap_or(0),
            cached: counts.cached.unwrap_or(0),
            output: counts.output.unwrap_or(0),
        }
    }
}

/// The requests that the Agents SDK lists.
pub(super) fn requests(usage: &Value) -> &[Value] {
    match first_filled(usage, &[REQUESTS, REQUESTS_IN_SNAKE_CASE]) {
        Some(Value::Array(requests)) => requests,
        _ => &[],
    }
}

/// The counts of a whole reply.
pub(super) fn counts(usage: &Value, requests: &[Value]) -> Result<TokenCounts, MalformedUsage> {
    let input = input_or_output(usage, requests, INPUT)?;
    let output = input_or_output(usage, requests, OUTPUT)?;
    Ok(TokenCounts {
        input,
        output,
        cached: detail(usage, requests, INPUT_DETAILS, &CACHED),
        cache_write: detail(usage, requests, INPUT_DETAILS, &CACHE_WRITE),
        reasoning: detail(usage, requests, OUTPUT_DETAILS, &REASONING),
        total: total(usage, requests, input, output)?,
    })
}

/// The tokens of each request, if there are some and each has its input and output.
pub(super) fn tokens_by_request(requests: &[Value]) -> Option<Vec<Tokens>> {
    let tokens = |request| {
        let details = first_filled(request, &INPUT_DETAILS.of_a_request());
        Some(Tokens {
            input: count_under(request, &INPUT.of_a_request())?,
            cached: sum_of_details([details], &CACHED).unwrap_or(0),
            output: count_under(request, &OUTPUT.of_a_request())?,
        })
    };
    if requests.is_empty() { None } else { requests.iter().map(tokens).collect() }
}

/// The sum over the listed requests wins over the reply's own count.
fn input_or_output(
    usage: &Value,
    requests: &[Value],
    key: Key,
) -> Result<Option<u64>, MalformedUsage> {
    let of_requests = sum_of_requests(requests, &key.of_a_request())?;
    if let Some(count) = of_requests.or_else(|| count_under(usage, &key.all())) {
        return Ok(Some(count));
    }
    if let Some(spelling) = key.all().into_iter().find(|spelling| !usage[spelling].is_null()) {
        let predicate = match count(&usage[spelling]) {
            Some(_) => "is hidden by another spelling that is null",
            None => "is not a whole number from 0 to 1,000,000,000",
        };
        return Err(MalformedUsage::new(spelling, predicate));
    }
    for (written, value) in usage.as_object().into_iter().flatten() {
        let meant = key.all().into_iter().find(|spelling| spelling.eq_ignore_ascii_case(written));
        if let Some(meant) = meant.filter(|_| !value.is_null()) {
            return Err(MalformedUsage::new(meant, "is written in the wrong letter case"));
        }
    }
    Ok(None)
}

/// A reported total stands in only where the input or the output is not given.
fn total(
    usage: &Value,
    requests: &[Value],
    input: Option<u64>,
    output: Option<u64>,
) -> Result<u64, MalformedUsage> {
    let (known, lacking) = match (input, output) {
        (None, None) => return Err(MalformedUsage::NO_COUNTS),
        (Some(input), Some(output)) => {
            let too_large = MalformedUsage::new("total_tokens", "would be above 1,000,000,000");
            return add(input, output).ok_or(too_large);
        }
        (Some(input), None) => (input, OUTPUT),
        (None, Some(output)) => (output, INPUT),
    };
    let reported = match sum_of_requests(requests, &TOTAL) {
        Ok(sum) if requests.iter().all(adds_up) => sum.or(count_under(usage, &TOTAL)),
        _ => None,
    };
    reported.filter(|&total| total >= known).ok_or(MalformedUsage::new(
        lacking.responses,
        "is missing, and there is no valid `total_tokens` to count in its place",
    ))
}

/// Whether a request's total is its input plus its output, if it gives all three.
fn adds_up(request: &Value) -> bool {
    let keys = [INPUT.of_a_request(), OUTPUT.of_a_request(), TOTAL];
    match keys.map(|keys| count_under(request, &keys)) {
        [Some(input), Some(output), Some(total)] => input + output == total,
        _ => true,
    }
}

/// One count over all listed requests. It is `None` if there are none, or one does not give it.
fn sum_of_requests(requests: &[Value], keys: &[&str]) -> Result<Option<u64>, MalformedUsage> {
    const INVALID: MalformedUsage = MalformedUsage::new(
        REQUESTS,
        "has a count, or a sum of counts, that is not a whole number from 0 to 1,000,000,000",
    );
    let mut counts = Vec::new();
    for value in requests.iter().filter_map(|request| first_present(request, keys)) {
        if !value.is_null() {
            counts.push(count(value).ok_or(INVALID)?);
        }
    }
    if requests.is_empty() || counts.len() < requests.len() {
        return Ok(None);
    }
    counts.into_iter().try_fold(0, add).map(Some).ok_or(INVALID)
}

/// A count in the details: those of the listed requests if any has some, and else the reply's own.
fn detail(usage: &Value, requests: &[Value], details: Key, keys: &[&str]) -> Option<u64> {
    let of_requests = requests.iter().map(|it| first_present(it, &details.of_a_request()));
    if of_requests.clone().any(|details| details.is_some()) {
        sum_of_details(of_requests, keys)
    } else {
        sum_of_details([first_filled(usage, &details.all())], keys)
    }
}

/// The sum over all records, if each of them has a valid count under `keys`.
fn sum_of_details<'a>(
    all_details: impl IntoIterator<Item = Option<&'a Value>>,
    keys: &[&str],
) -> Option<u64> {
    let mut sum = None;
    for details in all_details {
        for record in records(details?) {
            sum = Some(add(sum.unwrap_or(0), count_under(record, keys)?)?);
        }
    }
    sum
}

fn count_under(object: &Value, keys: &[&str]) -> Option<u64> {
    count(first_present(object, keys)?)
}

fn count(value: &Value) -> Option<u64> {
    js::to_whole(value.as_f64()?).filter(|&count| count <= Tokens::MAX_COUNT)
}

fn add(left: u64, right: u64) -> Option<u64> {
    Some(left + right).filter(|&sum| sum <= Tokens::MAX_COUNT)
}
