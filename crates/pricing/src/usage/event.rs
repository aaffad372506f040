//! The usage in a stream's event, as the Agents SDK passes it on to the worker.

use opengeni_contracts::WireApi;
use serde::Deserialize;
use serde_json::{Value, json};

use super::excerpt::Excerpt;
use super::keys::{INPUT, INPUT_DETAILS, OUTPUT, OUTPUT_DETAILS};
use super::reply::is_reported;
use super::{MalformedUsage, Reply};

#[derive(Deserialize)]
struct ResponsesEvent {
    response: Option<Excerpt>,
}

impl Reply {
    /// Reads a chunk of Chat Completions, or the event that ends a stream of the Responses API. As
    /// for the worker, one that [has no usage](Self::has_usage) has used 0 tokens.
    ///
    /// Only a stream's last usage counts, and only if it ended well. To charge a turn, use
    /// `opengeni-policy`, which sees to both.
    ///
    /// ```
    /// use opengeni_pricing::{Reply, WireApi};
    ///
    /// let chunk = r#"{"usage": {"prompt_tokens": 90, "completion_tokens": 2}}"#;
    /// assert_eq!(Reply::from_event(chunk, WireApi::Chat)?.tokens().output, 2);
    /// # Ok::<(), opengeni_pricing::MalformedUsage>(())
    /// ```
    pub fn from_event(event: &str, api: WireApi) -> Result<Self, MalformedUsage> {
        let excerpt = match api {
            WireApi::Chat => serde_json::from_str(event),
            WireApi::Responses => serde_json::from_str(event)
                .map(|event: ResponsesEvent| event.response.unwrap_or_default()),
        };
        let Excerpt(reply) = excerpt.map_err(|_| MalformedUsage::NOT_AN_OBJECT)?;
        let usage = &reply["usage"];
        if is_reported(usage) && !usage.is_object() {
            return Err(MalformedUsage::NO_COUNTS);
        }
        Self::with_usage(&reply, &passed_on(usage, api))
    }
}

/// The SDK reads only its API's own spelling of each count, and takes a missing one for 0.
fn passed_on(usage: &Value, api: WireApi) -> Value {
    let [input, output, input_details, output_details] =
        [INPUT, OUTPUT, INPUT_DETAILS, OUTPUT_DETAILS].map(|key| key.of_api(api));
    let or_zero = |count: &Value| if count.is_null() { json!(0) } else { count.clone() };
    let details = |key: &str, count: &str| match api {
        WireApi::Chat => json!({ count: or_zero(&usage[key][count]) }),
        WireApi::Responses => json!(usage[key].as_object()),
    };
    json!({
        input: or_zero(&usage[input]),
        output: or_zero(&usage[output]),
        input_details: details(input_details, "cached_tokens"),
        output_details: details(output_details, "reasoning_tokens"),
    })
}
