use serde_json::Value;

/// Which git credentials a session's resources call for.
///
/// ```
/// use opengeni_contracts::RepositorySelection;
/// use serde_json::json;
///
/// let selection = RepositorySelection::of(&[json!({"kind": "repository", "provider": "gitlab"})]);
/// assert!(selection.git_credential && !selection.github_app);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RepositorySelection {
    /// A repository is reached through an installation of the GitHub App.
    pub github_app: bool,
    /// A repository is on a host for which OpenGeni brokers credentials.
    pub git_credential: bool,
}

impl RepositorySelection {
    /// Looks through resources as a session stores them. Other kinds and keys are ignored.
    pub fn of(resources: &[Value]) -> Self {
        let repositories = || resources.iter().filter(|resource| resource["kind"] == "repository");
        let is_brokered = |repository: &Value| {
            matches!(repository["provider"].as_str(), Some("github" | "gitlab" | "azure_devops"))
        };
        let github_app = repositories().any(is_installed);
        Self { github_app, git_credential: github_app || repositories().any(is_brokered) }
    }
}

fn is_installed(repository: &Value) -> bool {
    let has_ids = |keys: [&str; 2]| keys.iter().all(|key| is_positive_id(&repository[key]));
    has_ids(["githubInstallationId", "githubRepositoryId"])
        || (repository["provider"] == "github" && has_ids(["installationId", "repositoryId"]))
}

fn is_positive_id(id: &Value) -> bool {
    match id {
        Value::String(digits) => {
            digits.bytes().all(|b| b.is_ascii_digit()) && digits.bytes().any(|b| b != b'0')
        }
        _ => id.as_f64().is_some_and(|number| number > 0.0 && number.fract() == 0.0),
    }
}
