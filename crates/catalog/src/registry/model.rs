//! Reads one model of the registry.

use std::sync::Arc;

use opengeni_contracts::{Capabilities, Id, registry};
use opengeni_input::Diagnostic;
use opengeni_input::json::{Node, Object, Read};
use opengeni_pricing::Schedule;
use opengeni_settings::codes::DUPLICATE_ID;
use opengeni_settings::names::{
    OPENGENI_CONTEXT_RESERVED_OUTPUT_TOKENS, OPENGENI_MODEL_PROVIDERS_JSON,
};

use super::{Name, Registry};
use crate::declaration::Declaration;
use crate::{DeclaredLimits, Provider, codes};

impl Registry<'_> {
    pub(super) fn read_model(
        &mut self,
        node: Node<'_>,
        provider: Read<&Arc<Provider>>,
    ) -> Read<Declaration> {
        let object = registry::model(node, self.defaults.release)?;
        let pricing = object.optional("pricing", Schedule::read);
        let id = object.required("id", |node| self.claim(node, Name::Id));
        let upstream_id = object.optional("upstreamModelId", Id::read);
        let aliases =
            object.optional("aliases", |list| list.list(|node| self.claim(node, Name::Alias)));
        let label = object.optional("label", Node::filled_text);
        let short_label = object.optional("shortLabel", |node| node.text_of(1..=64));
        let limits = self.read_limits(node, &object);
        let capabilities = self.read_capabilities(&object);

        let id = id?;
        if let Some(schedule) = pricing? {
            self.prices.set(id.clone(), schedule);
        }
        Ok(Declaration {
            upstream_id: upstream_id?.unwrap_or_else(|| id.clone()),
            id,
            aliases: aliases?.unwrap_or_default(),
            label: label?.map(|label| label.to_owned().into()),
            short_label: short_label?.map(|label| label.to_owned().into()),
            provider: Arc::clone(provider?),
            capabilities: capabilities?,
            limits: limits?,
            route: None,
        })
    }

    /// Takes a model's id or alias, or reports who has that name.
    fn claim(&mut self, node: Node<'_>, role: Name) -> Read<Id> {
        let name = Id::read(node)?;
        // The built-in provider gives way to an alias and to an id with a slash, and to nothing else.
        let is_built_in =
            role == Name::Id && !name.contains('/') && self.built_in_models.contains(&name);
        let known = self.names.len();
        if !is_built_in {
            self.names.entry(name.clone()).or_insert(role);
        }
        if self.names.len() > known {
            return Ok(name);
        }
        let owner = if is_built_in { "a built-in model" } else { "an earlier id or alias" };
        Err(node.refuse_with(&DUPLICATE_ID, |code| {
            Diagnostic::new(code, [], "repeats ")
                .quoting(OPENGENI_MODEL_PROVIDERS_JSON, &name)
                .then(&format!(", which is {owner}"))
        }))
    }

    fn read_limits(&self, node: Node<'_>, object: &Object<'_>) -> Read<DeclaredLimits> {
        let window = object.optional("contextWindowTokens", Node::positive);
        let effective = object.optional("effectiveContextWindowTokens", Node::positive);
        let auto_compact = object.optional("autoCompactTokenLimit", Node::positive);
        let tool_output = object.optional("toolOutputTruncationTokens", Node::positive);
        let limits = DeclaredLimits {
            context_window_tokens: window?,
            effective_context_window_tokens: effective?,
            auto_compact_token_limit: auto_compact?,
            tool_output_truncation_tokens: tool_output?,
        };
        if limits.context_window_tokens.is_some()
            && self.defaults.context(limits).input_budget_tokens == 0
        {
            let reserve = OPENGENI_CONTEXT_RESERVED_OUTPUT_TOKENS;
            node.flag_with(&codes::NO_ROOM_FOR_INPUT, |code| {
                Diagnostic::new(code, [], format!("has a window that {reserve} fills"))
                    .given([reserve])
            });
        }
        Ok(limits)
    }

    /// A model spells out its `capabilities`, or has two switches. With both, they must agree.
    fn read_capabilities(&self, object: &Object<'_>) -> Read<Arc<Capabilities>> {
        let spelt_out =
            object.optional("capabilities", |node| Capabilities::read(node, self.defaults.release));
        let switch = |key, is_runnable: fn(&Capabilities) -> bool| {
            object.optional(key, |node| {
                let is_on = node.boolean()?;
                let agrees = spelt_out.iter().flatten().all(|all| is_runnable(all) == is_on);
                node.ensure(agrees, "contradicts what `capabilities` says is runnable")
                    .map(|()| is_on)
            })
        };
        let reasons = switch("reasoningEffort", |all| all.reasoning.runnable);
        let searches_web = switch("hostedWebSearch", |all| all.hosted_tools.web_search.runnable);
        let (reasons, searches_web) = (reasons? == Some(true), searches_web? == Some(true));
        Ok(match spelt_out? {
            Some(capabilities) => self.defaults.share(capabilities),
            None => self.defaults.switched(reasons, searches_web),
        })
    }
}
