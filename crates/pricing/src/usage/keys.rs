//! The keys of a usage object. Each has several spellings.

use opengeni_contracts::WireApi;
use serde_json::Value;

/// One key, as each party spells it.
#[derive(Clone, Copy)]
pub(super) struct Key {
    /// The Agents SDK's spelling.
    pub(super) sdk: &'static str,
    pub(super) responses: &'static str,
    chat_in_camel_case: &'static str,
    chat: &'static str,
}

pub(super) const INPUT: Key = Key {
    sdk: "inputTokens",
    responses: "input_tokens",
    chat_in_camel_case: "promptTokens",
    chat: "prompt_tokens",
};
pub(super) const OUTPUT: Key = Key {
    sdk: "outputTokens",
    responses: "output_tokens",
    chat_in_camel_case: "completionTokens",
    chat: "completion_tokens",
};
pub(super) const INPUT_DETAILS: Key = Key {
    sdk: "inputTokensDetails",
    responses: "input_tokens_details",
    chat_in_camel_case: "promptTokensDetails",
    chat: "prompt_tokens_details",
};
pub(super) const OUTPUT_DETAILS: Key = Key {
    sdk: "outputTokensDetails",
    responses: "output_tokens_details",
    chat_in_camel_case: "completionTokensDetails",
    chat: "completion_tokens_details",
};

pub(super) const TOTAL: [&str; 2] = ["totalTokens", "total_tokens"];
pub(super) const REQUESTS: &str = "requestUsageEntries";
pub(super) const REQUESTS_IN_SNAKE_CASE: &str = "request_usage_entries";

// These stand in a record of details.
pub(super) const CACHED: [&str; 3] = ["cached_tokens", "cachedInputTokens", "cached_input_tokens"];
pub(super) const CACHE_WRITE: [&str; 2] = ["cache_write_tokens", "cacheWriteTokens"];
pub(super) const REASONING: [&str; 3] =
    ["reasoning_tokens", "reasoningTokens", "reasoning_output_tokens"];

impl Key {
    /// Every spelling, in the order in which the worker tries them.
    pub(super) const fn all(self) -> [&'static str; 4] {
        [self.sdk, self.responses, self.chat_in_camel_case, self.chat]
    }

    /// The spellings that the worker reads in a listed request.
    pub(super) const fn of_a_request(self) -> [&'static str; 2] {
        [self.sdk, self.responses]
    }

    /// The spellings that providers use.
    pub(super) const fn of_providers(self) -> [&'static str; 3] {
        [self.responses, self.chat_in_camel_case, self.chat]
    }

    pub(super) const fn of_api(self, api: WireApi) -> &'static str {
        match api {
            WireApi::Responses => self.responses,
            WireApi::Chat => self.chat,
        }
    }
}

/// The value of the first of `keys` that `object` has, even if it is `null`.
pub(super) fn first_present<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().find_map(|key| object.get(key))
}

/// The first value under `keys` that is not `null`, as with JavaScript's `??`.
pub(super) fn first_filled<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().map(|key| &object[key]).find(|value| !value.is_null())
}

/// Details are one record, or a list of records.
pub(super) fn records(details: &Value) -> &[Value] {
    match details {
        Value::Array(records) => records,
        record => std::slice::from_ref(record),
    }
}
