//! The tools of OpenGeni's own MCP server.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

/// A tool of OpenGeni's own MCP server, as release 0.18.0 names them.
///
/// ```
/// use opengeni_contracts::FirstPartyTool;
///
/// assert!("goal_set".parse::<FirstPartyTool>()?.is_default());
/// assert!(!"slack_bot_search".parse::<FirstPartyTool>()?.is_default());
/// assert!("goal_sets".parse::<FirstPartyTool>().is_err());
/// # Ok::<(), opengeni_contracts::UnknownTool>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct FirstPartyTool(&'static str);

/// Text that names no [`FirstPartyTool`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("is not the name of one of OpenGeni's own tools")]
#[non_exhaustive]
pub struct UnknownTool;

impl FirstPartyTool {
    /// Every tool, in OpenGeni's order.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().copied().map(Self)
    }

    /// Its name.
    pub const fn as_str(self) -> &'static str {
        self.0
    }

    /// Whether a session has it when neither the session nor the deployment chooses. Retired tools
    /// and those that reach another service must be asked for.
    pub fn is_default(self) -> bool {
        let services = ["social_", "x_", "reddit_", "slack_bot_", "fiken_", "atlassian_"];
        !matches!(self.0, "memory_save" | "memory_correct")
            && !services.iter().any(|prefix| self.0.starts_with(prefix))
    }
}

impl FromStr for FirstPartyTool {
    type Err = UnknownTool;

    fn from_str(name: &str) -> Result<Self, UnknownTool> {
        Self::all().find(|tool| tool.0 == name).ok_or(UnknownTool)
    }
}

impl fmt::Display for FirstPartyTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

impl AsRef<str> for FirstPartyTool {
    fn as_ref(&self) -> &str {
        self.0
    }
}

impl<'de> Deserialize<'de> for FirstPartyTool {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

const NAMES: &[&str] = &[
    "set_session_title",
    "goal_set",
    "goal_update",
    "goal_progress",
    "goal_wait",
    "goal_complete",
    "goal_pause",
    "memory_search",
    "memory_save",
    "memory_correct",
    "preference_registry_summary",
    "preference_registry_get",
    "task_notes_list",
    "task_note_save",
    "task_note_archive",
    "task_note_replace",
    "knowledge_propose",
    "knowledge_correct",
    "task_note_promote_knowledge",
    "task_note_promote_instruction_policy",
    "task_note_promote_preference",
    "instruction_policy_propose",
    "preference_propose",
    "remember",
    "remember_confirm",
    "company_profile_propose",
    "sandboxes_list",
    "sandbox_attach",
    "sandbox_swap",
    "run_on",
    "sandbox_provision",
    "connected_machine_remove",
    "rig_list",
    "rig_get",
    "rig_propose_change",
    "rig_verify",
    "rig_promote",
    "sessions_list",
    "session_get",
    "session_events",
    "session_wait",
    "session_create",
    "session_send_message",
    "session_pause",
    "session_resume",
    "session_steer",
    "set_other_session_title",
    "interaction_discover",
    "browser_open",
    "browser_tabs",
    "browser_observe",
    "browser_act",
    "browser_clipboard",
    "browser_debug",
    "browser_auth",
    "interaction_request_human",
    "browser_identity",
    "browser_publish",
    "browser_lifecycle",
    "computer_open",
    "computer_targets",
    "computer_observe",
    "computer_clipboard",
    "computer_act",
    "computer_lifecycle",
    "variable_set_list",
    "environment_list",
    "variable_set_get_variable",
    "variable_set_set_variable",
    "environment_set_variable",
    "capability_catalog_search",
    "capability_authorization_request",
    "github_connect_link",
    "github_repositories_list",
    "social_connections_list",
    "social_posts_recent",
    "social_daily_analysis_context",
    "social_search_live",
    "social_mentions_live",
    "social_thread_fetch",
    "social_posts_sync",
    "social_post_reply",
    "x_accounts_list",
    "x_search_live",
    "x_mentions_live",
    "x_thread_fetch",
    "x_posts_sync",
    "x_post_reply",
    "reddit_accounts_list",
    "reddit_search_live",
    "reddit_mentions_live",
    "reddit_thread_fetch",
    "reddit_posts_sync",
    "reddit_post_reply",
    "scheduled_tasks_list",
    "scheduled_tasks_get",
    "scheduled_tasks_create",
    "scheduled_tasks_update",
    "scheduled_tasks_pause",
    "scheduled_tasks_resume",
    "scheduled_tasks_trigger",
    "scheduled_tasks_delete",
    "scheduled_task_runs_list",
    "slack_bot_list_channels",
    "slack_bot_search",
    "slack_bot_channel_history",
    "slack_bot_thread_replies",
    "slack_bot_list_users",
    "slack_bot_list_files",
    "slack_bot_file_info",
    "slack_bot_file_content",
    "slack_bot_post_message",
    "slack_bot_delete_message",
    "fiken_companies_list",
    "fiken_contacts_list",
    "fiken_contact_create",
    "fiken_products_list",
    "fiken_invoices_list",
    "fiken_invoice_get",
    "fiken_invoice_draft_create",
    "fiken_bank_accounts_list",
    "fiken_purchases_list",
    "fiken_sales_list",
    "atlassian_sources_list",
    "atlassian_search",
    "atlassian_get",
    "artifacts_list",
    "artifacts_get_source",
    "artifacts_create",
    "artifacts_publish",
    "artifacts_rollback",
    "sandbox_file_publish",
    "editable_artifact_list",
    "editable_artifact_create",
    "editable_artifact_import",
    "editable_artifact_get",
    "editable_artifact_inspect",
    "editable_artifact_apply",
    "editable_artifact_export",
    "editable_artifact_export_status",
];
