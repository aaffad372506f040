use opengeni_input::js;
use opengeni_input::json::{Node, Read};
use serde::Serialize;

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
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct ApprovalPolicy(Approval);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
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

    /// Reads it from JSON, and reports what is wrong through `node`.
    pub fn read(node: Node<'_>) -> Read<Self> {
        if let Some(is_required) = node.as_boolean() {
            return Ok(Self(Approval::Every(is_required)));
        }
        if !node.is_list() {
            return Err(node.wrong_type("true, false or a list of tool names"));
        }
        let mut names = node.names()?;
        let lengths = || names.iter().map(String::len);
        node.ensure(
            lengths().all(|bytes| bytes <= MAX_NAME_BYTES),
            "must have tool names of at most 1,024 bytes",
        )?;
        let fits = names.len() <= MAX_TOOLS && lengths().sum::<usize>() <= MAX_TOTAL_BYTES;
        node.ensure(fits, "must have at most 2,048 tool names, in at most 256 KiB")?;
        names.sort_unstable_by(|left, right| js::compare(left, right));
        names.dedup();
        Ok(Self(Approval::Tools(names)))
    }
}

opengeni_input::deserialize_with_reader! {
    ApprovalPolicy => ApprovalPolicy::read,
}
