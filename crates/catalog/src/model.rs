use std::sync::Arc;

use opengeni_contracts::{
    BillingAttribution, Capabilities, CredentialSource, DefinitionVersion, Id, WireApi,
};
use opengeni_pricing::{PriceList, Schedule};
use serde::{Serialize, Serializer};

use crate::defaults::Defaults;
use crate::digest::{Definition, Deployment, Digester};
use crate::limits::DeclaredLimits;
use crate::{ContextLimits, DefinitionField, ExecutionLimits, Provider};

/// A model before the deployment's limits and prices are applied to it.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub(crate) id: Id,
    pub(crate) upstream_id: Id,
    pub(crate) aliases: Vec<Id>,
    pub(crate) label: Option<String>,
    pub(crate) provider: Arc<Provider>,
    pub(crate) capabilities: Arc<Capabilities>,
    pub(crate) limits: DeclaredLimits,
}

/// A model on offer. A clone shares it, and it serialises as in the TypeScript services.
#[derive(Clone, Debug)]
pub struct Model(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    declared: Declaration,
    limits: ExecutionLimits,
    context: ContextLimits,
    pricing: Option<Schedule>,
    version: DefinitionVersion,
}

impl Model {
    pub(crate) fn all(
        declarations: impl Iterator<Item = Declaration>,
        defaults: &Defaults,
        prices: &PriceList,
    ) -> Vec<Self> {
        let mut digester = Digester::default();
        let model = |declared: Declaration| {
            let (limits, context) =
                (defaults.fill_in(declared.limits), defaults.resolve(declared.limits));
            let pricing = prices.get(&declared.id);
            let version = digester.version(&Definition::new(&declared, limits, pricing));
            Self(Arc::new(Inner { declared, limits, context, pricing: pricing.cloned(), version }))
        };
        declarations.map(model).collect()
    }

    /// Its name in OpenGeni.
    pub fn id(&self) -> &Id {
        &self.0.declared.id
    }

    /// Its other names.
    pub fn aliases(&self) -> &[Id] {
        &self.0.declared.aliases
    }

    /// Its id, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &Id> {
        [self.id()].into_iter().chain(self.aliases())
    }

    /// The name that people see.
    pub fn label(&self) -> &str {
        self.0.declared.label.as_deref().unwrap_or(self.id())
    }

    /// The name to send to its provider.
    pub fn upstream_id(&self) -> &Id {
        &self.0.declared.upstream_id
    }

    /// Who serves it.
    pub fn provider(&self) -> &Provider {
        &self.0.declared.provider
    }

    /// What it can do.
    pub fn capabilities(&self) -> &Capabilities {
        &self.0.declared.capabilities
    }

    /// The limits in its digest. A turn runs with [`context`](Self::context).
    pub fn execution_limits(&self) -> ExecutionLimits {
        self.0.limits
    }

    /// The limits that its turns run with.
    pub fn context(&self) -> ContextLimits {
        self.0.context
    }

    /// Its price, if it has one.
    pub fn pricing(&self) -> Option<&Schedule> {
        self.0.pricing.as_ref()
    }

    /// The digest of its definition.
    pub fn definition_version(&self) -> DefinitionVersion {
        self.0.version
    }

    /// The hashed fields in which `other` differs. Any one fails a turn accepted for this model.
    pub fn differences(&self, other: &Self) -> Vec<DefinitionField> {
        self.definition().differences(&other.definition())
    }

    fn definition(&self) -> Definition<'_> {
        Definition::new(&self.0.declared, self.0.limits, self.pricing())
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Wire<'a> {
            schema_version: u8,
            id: &'a Id,
            aliases: &'a [Id],
            label: &'a str,
            provider_id: &'a Id,
            provider_label: &'a str,
            api: WireApi,
            upstream_model_id: &'a Id,
            deployment: Deployment<'a>,
            credential_source: CredentialSource,
            billing: BillingAttribution,
            capabilities: &'a Capabilities,
            #[serde(skip_serializing_if = "Option::is_none")]
            pricing: Option<&'a Schedule>,
            #[serde(flatten)]
            declared_limits: DeclaredLimits,
            reasoning_effort: bool,
            hosted_web_search: bool,
            execution_limits: ExecutionLimits,
            definition_version: DefinitionVersion,
        }

        let (provider, capabilities) = (self.provider(), self.capabilities());
        let wire = Wire {
            schema_version: 1,
            id: self.id(),
            aliases: self.aliases(),
            label: self.label(),
            provider_id: provider.id(),
            provider_label: provider.label(),
            api: provider.api(),
            upstream_model_id: self.upstream_id(),
            deployment: Deployment::of(&self.0.declared),
            credential_source: provider.credential_source(),
            billing: provider.billing(),
            capabilities,
            pricing: self.pricing(),
            declared_limits: self.0.declared.limits,
            reasoning_effort: capabilities.reasoning.runnable,
            hosted_web_search: capabilities.hosted_tools.web_search.runnable,
            execution_limits: self.execution_limits(),
            definition_version: self.definition_version(),
        };
        wire.serialize(serializer)
    }
}
