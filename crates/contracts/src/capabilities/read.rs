//! Reads capabilities, with their rules.

use opengeni_input::json::{Keys, Node, Object, Read};

use super::*;
use crate::Release;
use crate::release::MEDIA_CAPABILITIES;

const KEYS: Keys = Keys::new(&[
    "functionCalling",
    "hostedTools",
    "inputModalities",
    "latencyModes",
    "outputModalities",
    "reasoning",
    "structuredOutput",
    "transports",
]);

/// The keys that came with [`MEDIA_CAPABILITIES`], at the top and among the hosted tools.
const MEDIA_KEYS: &[&str] = &["inputFileMediaTypes", "promptCaching"];
const MEDIA_TOOLS: &[&str] = &["imageGeneration"];

impl Capabilities {
    /// Whether `key`, at any depth, came after `release`.
    pub fn is_later_key(key: &str, release: Release) -> bool {
        !release.includes(MEDIA_CAPABILITIES)
            && (MEDIA_KEYS.contains(&key) || MEDIA_TOOLS.contains(&key))
    }

    /// Reads them as written: unsorted, and with no default filled in.
    pub fn read(node: Node<'_>, release: Release) -> Read<Self> {
        let object = release.read_object(node, KEYS, MEDIA_KEYS, MEDIA_CAPABILITIES)?;
        let function_calling = object.required("functionCalling", capability);
        let hosted_tools = object.required("hostedTools", |node| hosted_tools(node, release));
        let media_types = object.optional("inputFileMediaTypes", |list| {
            list.list(|item| item.text().map(str::to_owned))
        });
        let input_modalities = object.required("inputModalities", modalities);
        let latency_modes = object.required("latencyModes", latency_modes);
        let output_modalities = object.required("outputModalities", modalities);
        let prompt_caching = object.optional("promptCaching", prompt_caching);
        let reasoning = object.required("reasoning", |node| reasoning(node, release));
        let structured_output = object.required("structuredOutput", capability);
        let transports = object.required("transports", transports);
        Ok(Self {
            function_calling: function_calling?,
            hosted_tools: hosted_tools?,
            input_file_media_types: media_types?,
            input_modalities: input_modalities?,
            latency_modes: latency_modes?,
            output_modalities: output_modalities?,
            prompt_caching: prompt_caching?,
            reasoning: reasoning?,
            structured_output: structured_output?,
            transports: transports?,
        })
    }

    /// Gives them the defaults of `release`, and sorts them. A catalog holds them in this form.
    #[must_use]
    pub fn normalised(mut self, release: Release) -> Self {
        if release.includes(MEDIA_CAPABILITIES) {
            self.hosted_tools.image_generation.get_or_insert(Capability::UNKNOWN);
            self.input_file_media_types.get_or_insert_default();
        }
        self.sort();
        self
    }
}

/// Reads the two keys that every capability has.
fn state(node: Node<'_>, object: &Object<'_>) -> Read<Capability> {
    let runnable = object.required("runnable", Node::boolean);
    let upstream = object.required("upstream", Node::word);
    let (runnable, upstream) = (runnable?, upstream?);
    node.ensure(
        !runnable || upstream != Support::Unsupported,
        "is runnable, yet unsupported upstream",
    )?;
    Ok(Capability { runnable, upstream })
}

const STATE: Keys = Keys::new(&["runnable", "upstream"]);

fn capability(node: Node<'_>) -> Read<Capability> {
    state(node, &node.object(STATE)?)
}

fn reasoning(node: Node<'_>, release: Release) -> Read<Reasoning> {
    let object = node.object(STATE.and(&["defaultEffort", "efforts", "required"]))?;
    let effort = |node: Node<'_>| release.read_word::<ReasoningEffort>(node);
    let default_effort = object.required("defaultEffort", |node| node.nullable(effort));
    let efforts = object.required("efforts", |list| {
        let efforts = list.list(effort)?;
        list.ensure_distinct(&efforts).map(|()| efforts)
    });
    let required = object.required("required", Node::boolean);
    let Capability { runnable, upstream } = state(node, &object)?;

    let (default_effort, efforts) = (default_effort?, efforts?);
    node.ensure(!runnable || !efforts.is_empty(), "is runnable, so it needs an effort")?;
    let lists_default = default_effort.is_none_or(|effort| efforts.contains(&effort));
    node.ensure(lists_default, "must list its `defaultEffort` in `efforts`")?;
    Ok(Reasoning { default_effort, efforts, required: required?, runnable, upstream })
}

fn hosted_tools(node: Node<'_>, release: Release) -> Read<HostedTools> {
    let keys = Keys::new(&["codeExecution", "webSearch", "xSearch"]);
    let object = release.read_object(node, keys, MEDIA_TOOLS, MEDIA_CAPABILITIES)?;
    let code_execution = object.required("codeExecution", capability);
    let image_generation = object.optional("imageGeneration", capability);
    let web_search = object.required("webSearch", capability);
    let x_search = object.required("xSearch", capability);
    Ok(HostedTools {
        code_execution: code_execution?,
        image_generation: image_generation?,
        web_search: web_search?,
        x_search: x_search?,
    })
}

fn transports(node: Node<'_>) -> Read<Transports> {
    let object = node.object(Keys::new(&["realtimeAudio", "responsesWebSocket", "sse"]))?;
    let realtime_audio = object.required("realtimeAudio", capability);
    let web_socket = object.required("responsesWebSocket", capability);
    let sse = object.required("sse", capability);
    Ok(Transports { realtime_audio: realtime_audio?, responses_web_socket: web_socket?, sse: sse? })
}

fn prompt_caching(node: Node<'_>) -> Read<PromptCaching> {
    let object = node.object(STATE.and(&["mode"]))?;
    let mode = object.required("mode", Node::word);
    let Capability { runnable, upstream } = state(node, &object)?;
    Ok(PromptCaching { mode: mode?, runnable, upstream })
}

fn modalities(list: Node<'_>) -> Read<Vec<Modality>> {
    let modalities = list.list(Node::word)?;
    list.ensure(!modalities.is_empty(), "must not be empty")?;
    list.ensure_distinct(&modalities).map(|()| modalities)
}

fn latency_modes(list: Node<'_>) -> Read<Vec<LatencyMode>> {
    let modes = list.list(latency_mode)?;
    list.ensure(!modes.is_empty(), "must not be empty")?;
    list.ensure_distinct(modes.iter().map(|mode| mode.id)).map(|()| modes)
}

fn latency_mode(node: Node<'_>) -> Read<LatencyMode> {
    let object = node.object(STATE.and(&["billingMultiplierBps", "id"]))?;
    let multiplier = object.optional("billingMultiplierBps", Node::positive);
    let id = object.required("id", Node::word);
    let Capability { runnable, upstream } = state(node, &object)?;
    Ok(LatencyMode { billing_multiplier_bps: multiplier?, id: id?, runnable, upstream })
}

opengeni_input::deserialize_with_reader! {
    Capabilities => |node| Capabilities::read(node, Release::NEWEST),
    Capability => capability,
    HostedTools => |node| hosted_tools(node, Release::NEWEST),
    LatencyMode => latency_mode,
    PromptCaching => prompt_caching,
    Reasoning => |node| reasoning(node, Release::NEWEST),
    Transports => transports,
}
