use std::num::NonZeroU64;

use opengeni_contracts::FirstPartyTool;
use opengeni_input::UrlText;

use crate::declare::sections;
use crate::formats::Url;
use crate::{McpServer, patterns};

/// Where a worker puts OpenGeni's own instructions in a template. Without it, they go at the end.
pub const CORE_PLACEHOLDER: &str = "{{core}}";

/// The default instructions, given the folder of attachments.
macro_rules! instructions {
    ($attachments:literal) => {
        concat!(
            "You work as an agent in an OpenGeni workspace. Do what the user asks, guided by \
             whichever packs and skills are enabled for your role. Your files and shell are in a \
             sandbox. Unless the session names other paths, you will find each repository at \
             repos/<host>/<owner>/<repo> and each attachment in ",
            $attachments,
            "/<file-id>/. Attachments cannot be written to, so edit a copy. Skills for particular \
             roles live in .agents/. Checkov, Terraform and the Azure and git hosts' command-line \
             tools are there when a task calls for them: gh, glab and az repos are already signed \
             in if the host supplies git credentials, and so is az if the Azure profile has a \
             service principal. Deliver a change to code as one small branch, commit and pull \
             request; without credentials, give the commands that would do it and say what stopped \
             you. End with a short, plain account of what you changed, what you ran and what is \
             still in the way. {{core}}",
        )
    };
}

sections! {
    /// How agents behave.
    pub struct Agent {
        /// The instructions of an agent whose workspace and session give none.
        OPENGENI_AGENT_INSTRUCTIONS_TEMPLATE => instructions_template: String {ANY} = instructions!("files");
            from V0_18_0 = instructions!(".opengeni/files"),
        /// The most model calls in one turn.
        OPENGENI_AGENT_MAX_MODEL_CALLS_PER_TURN => max_model_calls_per_turn: NonZeroU64 = "1000000",
        /// The most turns that a goal may start by itself. Without it, there is no cap.
        OPENGENI_GOAL_MAX_AUTO_CONTINUATIONS => goal_max_auto_continuations: Option<NonZeroU64>,
        /// How deep agents may start agents. Without it, the depth that the database holds.
        #[since(V0_18_0)]
        OPENGENI_MAX_NESTED_AGENT_DEPTH => max_nested_depth: Option<u64> [range(0, 2_147_483_647)],
        /// How many turns in a row may make no progress before a goal stops.
        #[removed(V0_18_0)]
        OPENGENI_GOAL_NO_PROGRESS_LIMIT => goal_no_progress_limit: NonZeroU64 = "3",
        /// Whether a turn may replace its session's tools. Upgrade every service before turning it on.
        #[removed(V0_18_0)]
        OPENGENI_SESSION_TURN_TOOL_REPLACEMENT_ENABLED => turn_tool_replacement_enabled: bool = "false",
    }

    /// Tools that programs in a sandbox call directly.
    pub struct Toolspace {
        /// Whether they may.
        #[removed(V0_18_0)]
        OPENGENI_TOOLSPACE_ENABLED => enabled: bool = "false",
        /// The most such calls in one turn.
        #[removed(V0_18_0)]
        OPENGENI_TOOLSPACE_MAX_CALLS_PER_TURN => max_calls_per_turn: NonZeroU64 = "200",
        /// The exact `@opengeni/ogtool@X.Y.Z` to install where an image lacks it.
        OPENGENI_OGTOOL_PACKAGE_SPEC => ogtool_package_spec: Option<String> [matching(patterns::OGTOOL_PACKAGE)],
    }

    /// MCP servers.
    pub struct Mcp {
        /// Where workers and sandboxes reach OpenGeni's own server. It may hold `{workspaceId}`.
        OPENGENI_MCP_URL => url: Option<UrlText> as Option<Url> {SANDBOX_MCP_URL},
        /// Where workers reach it instead, inside the deployment. Without it, on 127.0.0.1.
        #[since(V0_18_0)]
        OPENGENI_MCP_INTERNAL_URL => internal_url: Option<UrlText> as Option<Url> {MCP_URL},
        /// Servers to offer besides the built-in ones.
        OPENGENI_MCP_SERVERS => servers: Vec<McpServer> = "[]",
        /// The only tools of OpenGeni's own server that a session may have. Without it, all.
        #[since(V0_18_0)]
        OPENGENI_ALLOWED_FIRST_PARTY_MCP_TOOLS => allowed_tools: Option<Vec<FirstPartyTool>>,
        /// Those of a session that chooses none. Without it, all that need no connection to another service.
        #[since(V0_18_0)]
        OPENGENI_DEFAULT_FIRST_PARTY_MCP_TOOLS => default_tools: Option<Vec<FirstPartyTool>>,
    } checked by check_tools
}
