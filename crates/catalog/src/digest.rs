//! A model's `definitionVersion`: SHA-256 over JSON with sorted keys and no spaces.
//!
//! Stored turns hold these digests, so **any change to the bytes fails every accepted turn**. The
//! keys are sorted by declaring the fields in that order, here and in each type that is nested
//! here. No map is involved, so no feature of serde_json can reorder them.

use opengeni_contracts::{
    BillingAttribution, Capabilities, CredentialSource, DefinitionVersion, Id, Metering,
    UpstreamPayer, WireApi,
};
use opengeni_input::{Map, UrlText};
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

/// Computes the digests of one catalog.
///
/// More than half of a definition is its [`Head`], which most models share. So each head is hashed
/// once, and every model goes on from there.
#[derive(Default)]
pub(crate) struct Digester {
    /// By the address of the capabilities, which the models keep alive.
    heads: Map<(BillingAttribution, *const Capabilities), Sha256>,
    json: Vec<u8>,
}

pub(crate) struct Definition<'a> {
    billing: BillingAttribution,
    capabilities: &'a Capabilities,
    tail: Tail<'a>,
}

/// The first keys of the object that is hashed.
#[derive(Serialize)]
struct Head<'a> {
    billing: Billing,
    capabilities: &'a Capabilities,
}

/// Its other keys.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Tail<'a> {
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
#[derive(Serialize)]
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
        let tail = Tail {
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
        };
        Self { billing: provider.billing(), capabilities: &model.capabilities, tail }
    }

    pub(crate) fn differences(&self, other: &Self) -> Vec<DefinitionField> {
        use DefinitionField as Field;

        let (ours, theirs) = (&self.tail, &other.tail);
        let fields = [
            (Field::Id, ours.id == theirs.id),
            (Field::ProviderId, ours.provider_id == theirs.provider_id),
            (
                Field::UpstreamModelId,
                ours.deployment.upstream_model_id == theirs.deployment.upstream_model_id,
            ),
            (Field::WireApi, ours.provider.wire_api == theirs.provider.wire_api),
            (Field::BaseUrl, ours.provider.base_url == theirs.provider.base_url),
            (
                Field::DefaultHeaders,
                ours.provider.default_headers == theirs.provider.default_headers,
            ),
            (Field::DefaultQuery, ours.provider.default_query == theirs.provider.default_query),
            (Field::CredentialSource, ours.credential_source == theirs.credential_source),
            (Field::Billing, self.billing == other.billing),
            (Field::ExecutionLimits, ours.execution_limits == theirs.execution_limits),
            (Field::Capabilities, self.capabilities == other.capabilities),
            (Field::Pricing, ours.pricing == theirs.pricing),
        ];
        fields.into_iter().filter_map(|(field, is_same)| (!is_same).then_some(field)).collect()
    }
}

impl Digester {
    pub(crate) fn version(&mut self, definition: &Definition<'_>) -> DefinitionVersion {
        let Definition { billing, capabilities, ref tail } = *definition;
        let head = self.heads.entry((billing, capabilities)).or_insert_with(|| {
            let BillingAttribution { upstream_payer, metering } = billing;
            let head = Head { billing: Billing { metering, upstream_payer }, capabilities };
            let keys = keys_of(&head, &mut self.json);
            Sha256::new()
                .chain_update(DOMAIN)
                .chain_update("{")
                .chain_update(keys)
                .chain_update(",")
        });
        let digest = head.clone().chain_update(keys_of(tail, &mut self.json)).chain_update("}");
        <[u8; 32]>::from(digest.finalize()).into()
    }
}

/// A struct's JSON without its braces.
#[expect(clippy::expect_used, reason = "plain structs always serialise into memory")]
fn keys_of<'a>(object: &impl Serialize, json: &'a mut Vec<u8>) -> &'a [u8] {
    json.clear();
    serde_json::to_writer(&mut *json, object).expect("a definition serialises");
    &json[1..json.len() - 1]
}
