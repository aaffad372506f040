//! Which of OpenGeni's own tools a session may have.

use opengeni_contracts::FirstPartyTool;
use opengeni_input::text::near_miss;
use opengeni_input::{Diagnostic, Reading, js};
use serde_json::Value as Json;

use crate::formats::invalid;
use crate::loader::Loader;
use crate::names::*;
use crate::{Mcp, codes};

/// The deployment's limits on OpenGeni's own tools. Release 0.6.9 has no such limits.
///
/// ```
/// use opengeni_settings::{Env, Mcp};
///
/// let mcp = Mcp::load(&Env::from_iter([
///     ("OPENGENI_CONFIG_RELEASE", "0.18.0"),
///     ("OPENGENI_ALLOWED_FIRST_PARTY_MCP_TOOLS", "goal_set, x_post_reply"),
/// ]))?;
/// assert_eq!(mcp.first_party_tools().for_session(None), ["goal_set".parse()?]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FirstPartyTools {
    /// The only tools that a session may have.
    pub allowed: Vec<FirstPartyTool>,
    /// Those of a session that chooses none.
    pub default: Vec<FirstPartyTool>,
}

impl FirstPartyTools {
    /// The allowed tools among those that a session chose, or the default ones.
    pub fn for_session(&self, chosen: Option<&[FirstPartyTool]>) -> Vec<FirstPartyTool> {
        let chosen = chosen.unwrap_or(&self.default).iter().copied();
        chosen.filter(|tool| self.allowed.contains(tool)).collect()
    }
}

impl Mcp {
    /// Which of OpenGeni's own tools sessions may have, and have by default.
    pub fn first_party_tools(&self) -> FirstPartyTools {
        let allowed = self.allowed_tools.clone().unwrap_or_else(|| FirstPartyTool::all().collect());
        let usual = || FirstPartyTool::all().filter(|tool| tool.is_default()).collect();
        let mut default: Vec<_> = self.default_tools.clone().unwrap_or_else(usual);
        default.retain(|tool| allowed.contains(tool));
        FirstPartyTools { allowed, default }
    }

    pub(crate) fn check_tools(&self, loader: &mut Loader<'_>) {
        let (Some(allowed), Some(default)) = (&self.allowed_tools, &self.default_tools) else {
            return;
        };
        let barred: Vec<_> =
            default.iter().filter(|it| !allowed.contains(it)).map(|it| it.as_str()).collect();
        if !barred.is_empty() {
            let lists =
                [OPENGENI_DEFAULT_FIRST_PARTY_MCP_TOOLS, OPENGENI_ALLOWED_FIRST_PARTY_MCP_TOOLS];
            let predicate =
                format!("has tools that {OPENGENI_ALLOWED_FIRST_PARTY_MCP_TOOLS} lacks");
            let hint =
                format!("allow them, or take them out of the defaults: {}", barred.join(", "));
            let error = Diagnostic::unmet(&codes::CONFLICT, lists, predicate);
            loader.report.push_if_readable(error.with_hint(hint));
        }
    }
}

/// Names between commas, or a JSON list of them. Unlike in other lists, an empty entry is a fault.
pub(crate) fn read(text: &str) -> Reading<Vec<FirstPartyTool>> {
    if !text.starts_with('[') {
        return read_tools(text.split(',').map(js::trim).map(Some));
    }
    match serde_json::from_str::<Vec<Json>>(text) {
        Ok(names) => read_tools(names.iter().map(Json::as_str)),
        Err(_) => Reading::refused(
            invalid("names between commas, or a JSON list of them")
                .with_hint("write it as in goal_set,goal_complete"),
        ),
    }
}

fn read_tools<'a>(names: impl Iterator<Item = Option<&'a str>>) -> Reading<Vec<FirstPartyTool>> {
    let mut tools = Vec::new();
    let fault = |(index, name): (usize, Option<&str>)| {
        let error = match name.and_then(|name| name.parse().ok()) {
            Some(tool) if tools.contains(&tool) => invalid("a tool that is not yet in the list")
                .with_hint(format!("list `{tool}` once")),
            Some(tool) => {
                tools.push(tool);
                return None;
            }
            None => invalid("the name of one of OpenGeni's own tools").with_hint(correction(name)),
        };
        Some(error.at(format!("/{index}")))
    };
    // A report keeps no more than this about one value.
    let errors: Vec<_> = names.enumerate().filter_map(fault).take(100).collect();
    errors.into_iter().fold(Reading::of(tools), Reading::with)
}

fn correction(name: Option<&str>) -> String {
    let known = FirstPartyTool::all().map(FirstPartyTool::as_str);
    match (name, name.and_then(|name| near_miss(name, known))) {
        (Some(""), _) => "take out the empty entry, or the comma too many".to_owned(),
        (_, Some(meant)) => format!("did you mean `{meant}`?"),
        _ => "take that entry out of the list, counting from 0".to_owned(),
    }
}
