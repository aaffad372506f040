//! A model's `definitionVersion`: SHA-256 over JSON with sorted keys and no spaces.
//!
//! Stored turns hold these digests, so **any change to the bytes fails every accepted turn**. The
//! keys are sorted by declaring the fields in that order, here and in each type that is nested
//! here. No map is involved, so no feature of serde_json can reorder them.

use opengeni_contracts::{
    BillingAttribution, Capabilities, CredentialSource, DefinitionVersion, Id, Metering,
    UpstreamPayer, WireApi,
};
use opengeni_input::UrlText;
use opengeni_pricing::Schedule;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::fields::HashedField;
use crate::model::Declaration;
use crate::{ExecutionLimits, ProviderKind};

const DOMAIN: &[u8] = b"opengeni:model-definition:v1\n";

opengeni_input::keywords! {
    /// A part of a model's definition that is in its digest. Labels, aliases, keys and the values
    /// of secret headers are not.
    pub enum DefinitionField {
        /// The model's id.
        Id = "id",
        /// The provider's id.
        ProviderId = "providerId",
        /// The provider's name for the model.
        UpstreamModelId = "upstreamModelId",
        /// The provider's protocol.
        WireApi = "wireApi",
        /// The provider's base URL.
        BaseUrl = "baseUrl",
        /// The names of the provider's headers, and the values of the public ones.
        DefaultHeaders = "defaultHeaders",
        /// The same for its query parameters.
        DefaultQuery = "defaultQuery",
        /// Whose credential is used. It follows the provider's kind.
        CredentialSource = "credentialSource",
        /// Who pays. It follows the provider's kind.
        Billing = "billing",
        /// The token limits, the deployment's included.
        ExecutionLimits = "executionLimits",
        /// What the model can do, the deployment's efforts included.
        Capabilities = "capabilities",
        /// The price.
        Pricing = "pricing",
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Definition<'a> {
    billing: Billing,
    capabilities: &'a Capabilities,
    credential_source: CredentialSource,
    deployment: Deployment<'a>,
    execution_limits: ExecutionLimits,
    id: &'a Id,
    pricing: Option<&'a Schedule>,
    provider: Adapter<'a>,
    provider_id: &'a Id,
    schema_version: u8,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Deployment<'a> {
    upstream_model_id: &'a Id,
    wire_api: WireApi,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Adapter<'a> {
    adapter_kind: ProviderKind,
    base_url: Option<&'a str>,
    default_headers: &'a [HashedField],
    default_query: &'a [HashedField],
    wire_api: WireApi,
}

/// A stored policy has these keys in the other order.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Billing {
    metering: Metering,
    upstream_payer: UpstreamPayer,
}

impl<'a> Deployment<'a> {
    pub(crate) fn of(model: &'a Declaration) -> Self {
        Self { upstream_model_id: &model.upstream_id, wire_api: model.provider.api }
    }
}

impl<'a> Definition<'a> {
    pub(crate) fn new(
        model: &'a Declaration,
        limits: ExecutionLimits,
        pricing: Option<&'a Schedule>,
    ) -> Self {
        let provider = &model.provider;
        let BillingAttribution { upstream_payer, metering } = provider.billing();
        Self {
            billing: Billing { metering, upstream_payer },
            capabilities: &model.capabilities,
            credential_source: provider.credential_source(),
            deployment: Deployment::of(model),
            execution_limits: limits,
            id: &model.id,
            pricing,
            provider: Adapter {
                adapter_kind: provider.kind,
                base_url: provider.base_url().map(UrlText::expose),
                default_headers: &provider.headers.hashed,
                default_query: &provider.query.hashed,
                wire_api: provider.api,
            },
            provider_id: &provider.id,
            schema_version: 1,
        }
    }

    #[expect(clippy::expect_used, reason = "plain structs always serialise into memory")]
    pub(crate) fn version(&self) -> DefinitionVersion {
        let mut bytes = Vec::with_capacity(2048);
        bytes.extend_from_slice(DOMAIN);
        serde_json::to_writer(&mut bytes, self).expect("a definition serialises");
        <[u8; 32]>::from(Sha256::digest(bytes)).into()
    }

    pub(crate) fn differences(&self, other: &Self) -> Vec<DefinitionField> {
        use DefinitionField as Field;

        let (ours, theirs) = (&self.provider, &other.provider);
        let fields = [
            (Field::Id, self.id == other.id),
            (Field::ProviderId, self.provider_id == other.provider_id),
            (
                Field::UpstreamModelId,
                self.deployment.upstream_model_id == other.deployment.upstream_model_id,
            ),
            (Field::WireApi, ours.wire_api == theirs.wire_api),
            (Field::BaseUrl, ours.base_url == theirs.base_url),
            (Field::DefaultHeaders, ours.default_headers == theirs.default_headers),
            (Field::DefaultQuery, ours.default_query == theirs.default_query),
            (Field::CredentialSource, self.credential_source == other.credential_source),
            (Field::Billing, self.billing == other.billing),
            (Field::ExecutionLimits, self.execution_limits == other.execution_limits),
            (Field::Capabilities, self.capabilities == other.capabilities),
            (Field::Pricing, self.pricing == other.pricing),
        ];
        fields.into_iter().filter_map(|(field, is_same)| (!is_same).then_some(field)).collect()
    }
}
