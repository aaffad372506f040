//! The usage in a stream, as the Agents SDK passes it on to the worker.

use opengeni_contracts::WireApi;
use serde::Deserialize;
use serde_json::{Value, json};

use super::excerpt::Excerpt;
use super::keys::{INPUT, INPUT_DETAILS, OUTPUT, OUTPUT_DETAILS};
use super::reply::is_reported;
use super::{MalformedUsage, Reply};

/// Keeps the last usage in the events of one stream, since some providers repeat a running total.
///
/// It does not judge how the stream ended. To charge a turn, use `opengeni-policy`, which does.
///
/// ```
/// use opengeni_pricing::{StreamUsage, WireApi};
///
/// let mut stream = StreamUsage::new(WireApi::Chat);
/// stream.push(r#"{"usage": {"prompt_tokens": 90, "completion_tokens": 1}}"#);
/// stream.push(r#"{"usage": {"prompt_tokens": 90, "completion_tokens": 2}}"#);
/// stream.push(r#"{"usage": null}"#);
/// assert_eq!(stream.reply()?.tokens().output, 2);
/// # Ok::<(), opengeni_pricing::MalformedUsage>(())
/// ```
#[derive(Clone, Debug)]
pub struct StreamUsage {
    api: WireApi,
    has_usage: bool,
    last: Option<Result<Reply, MalformedUsage>>,
}

#[derive(Deserialize)]
struct ResponsesEvent {
    response: Option<Excerpt>,
}

impl StreamUsage {
    /// For a stream of Chat Completions chunks, or of the Responses API's events.
    pub fn new(api: WireApi) -> Self {
        Self { api, has_usage: false, last: None }
    }

    /// Takes the JSON of the next event.
    pub fn push(&mut self, event: &str) {
        let excerpt = match self.api {
            WireApi::Chat => serde_json::from_str(event),
            WireApi::Responses => serde_json::from_str(event)
                .map(|event: ResponsesEvent| event.response.unwrap_or_default()),
        };
        let Ok(Excerpt(reply)) = excerpt else {
            self.has_usage = true;
            self.last = Some(Err(MalformedUsage::NOT_AN_OBJECT));
            return;
        };
        // Until there is usage, an event may still give the reply's id, speed or bill.
        let has_usage = !reply["usage"].is_null();
        if has_usage || !self.has_usage {
            self.has_usage = has_usage;
            self.last = Some(self.read(&reply));
        }
    }

    /// Whether any event had usage, sound or not.
    pub fn has_usage(&self) -> bool {
        self.has_usage
    }

    /// The reply so far. As for the worker, a stream without usage has used 0 tokens.
    pub fn reply(&self) -> Result<Reply, MalformedUsage> {
        self.last.clone().unwrap_or_else(|| self.read(&Value::Null))
    }

    /// The SDK reads only its API's own spelling of each count, and takes a missing one for 0.
    fn read(&self, reply: &Value) -> Result<Reply, MalformedUsage> {
        let usage = &reply["usage"];
        if is_reported(usage) && !usage.is_object() {
            return Err(MalformedUsage::NO_COUNTS);
        }
        let [input, output, input_details, output_details] =
            [INPUT, OUTPUT, INPUT_DETAILS, OUTPUT_DETAILS].map(|key| key.of_api(self.api));
        let or_zero = |count: &Value| if count.is_null() { json!(0) } else { count.clone() };
        let details = |key: &str, count: &str| match self.api {
            WireApi::Chat => json!({ count: or_zero(&usage[key][count]) }),
            WireApi::Responses => json!(usage[key].as_object()),
        };
        let passed_on = json!({
            input: or_zero(&usage[input]),
            output: or_zero(&usage[output]),
            input_details: details(input_details, "cached_tokens"),
            output_details: details(output_details, "reasoning_tokens"),
        });
        Reply::with_usage(reply, &passed_on)
    }
}
