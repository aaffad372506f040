use opengeni_input::js;
use serde::{Deserialize, Serialize};

use crate::InvalidValue;

const MAX_TOOLS: usize = 2_048;
const MAX_NAME_BYTES: usize = 1_024;
const MAX_TOTAL_BYTES: usize = 256 << 10;

/// Which tools of an MCP server wait for a person's approval: `true`, `false` or a list in JSON.
///
/// ```
/// use opengeni_contracts::ApprovalPolicy;
///
/// let policy: ApprovalPolicy = serde_json::from_str(r#"["write", "delete", "write"]"#)?;
/// assert!(policy.covers("write") && !policy.covers("read"));
/// assert_eq!(serde_json::to_string(&policy)?, r#"["delete","write"]"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "Approval")]
pub struct ApprovalPolicy(Approval);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "must be true, false or a list of tool names")]
enum Approval {
    Every(bool),
    Tools(Vec<String>),
}

impl ApprovalPolicy {
    /// Whether a call to `tool`, named without its server's prefix, needs approval.
    pub fn covers(&self, tool: &str) -> bool {
        match &self.0 {
            Approval::Every(required) => *required,
            Approval::Tools(names) => {
                names.binary_search_by(|name| js::compare(name, tool)).is_ok()
            }
        }
    }
}

impl TryFrom<Approval> for ApprovalPolicy {
    type Error = InvalidValue;

    fn try_from(mut approval: Approval) -> Result<Self, InvalidValue> {
        if let Approval::Tools(names) = &mut approval {
            if names.iter().any(|name| !(1..=MAX_NAME_BYTES).contains(&name.len())) {
                return Err(InvalidValue("must have tool names of 1 to 1,024 bytes"));
            }
            if names.len() > MAX_TOOLS
                || names.iter().map(String::len).sum::<usize>() > MAX_TOTAL_BYTES
            {
                return Err(InvalidValue("must have at most 2,048 tool names, in at most 256 KiB"));
            }
            names.sort_unstable_by(|left, right| js::compare(left, right));
            names.dedup();
        }
        Ok(Self(approval))
    }
}
