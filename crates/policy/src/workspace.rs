use opengeni_catalog::Catalog;
use serde::{Deserialize, Serialize};

/// The providers and models that a workspace lets its turns use. The default allows all.
///
/// ```
/// use opengeni_policy::{Blocked, Catalog, Env, WorkspacePolicy};
///
/// let catalog = Catalog::load(&Env::default())?;
/// let policy = WorkspacePolicy { allowed_providers: Some(vec!["north".into()]), allowed_models: None };
/// assert_eq!(policy.check_model(&catalog, "gpt-5.6-sol"), Err(Blocked::Provider));
/// # Ok::<(), opengeni_policy::Report>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WorkspacePolicy {
    /// Provider ids. `None` allows all, and an empty list none.
    // Naming a deserializer makes the key required, so a misspelt one does not allow everything.
    #[serde(deserialize_with = "Option::deserialize")]
    pub allowed_providers: Option<Vec<String>>,
    /// Model ids, not aliases. `None` allows all, and an empty list none.
    #[serde(deserialize_with = "Option::deserialize")]
    pub allowed_models: Option<Vec<String>>,
}

/// Which of a workspace's lists rules a model out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Blocked {
    /// That of providers.
    #[error("the workspace does not allow the model's provider")]
    Provider,
    /// That of models.
    #[error("the workspace does not allow the model")]
    Model,
}

impl WorkspacePolicy {
    /// Checks a model by id or alias, under the provider that would really be called.
    pub fn check_model(&self, catalog: &Catalog, name: &str) -> Result<(), Blocked> {
        self.check(catalog.routed_provider_id(name), catalog.canonical_id(name))
    }

    /// Checks ids that are already resolved, such as those of a stored policy.
    pub fn check(&self, provider_id: &str, model_id: &str) -> Result<(), Blocked> {
        let allows = |list: &Option<Vec<String>>, id: &str| {
            list.as_ref().is_none_or(|list| list.iter().any(|allowed| allowed == id))
        };
        if !allows(&self.allowed_providers, provider_id) {
            Err(Blocked::Provider)
        } else if !allows(&self.allowed_models, model_id) {
            Err(Blocked::Model)
        } else {
            Ok(())
        }
    }
}
