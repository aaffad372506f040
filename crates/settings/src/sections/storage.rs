use std::num::NonZeroU64;

use opengeni_input::{Secret, UrlText, json, keywords};

use self::names::*;
use crate::declare::sections;
use crate::formats::{Url, Word};
use crate::loader::Loader;
use crate::rules::{When, when};

sections! {
    /// Where files are kept. Only the chosen backend's settings may be set.
    pub struct ObjectStorage {
        /// The kind of store.
        #[strands(STORE)]
        OPENGENI_OBJECT_STORAGE_BACKEND => backend: StorageBackend as Word<StorageBackend> = "s3-compatible",
        /// The bucket, or on Azure the container.
        #[strands(BUCKET)]
        OPENGENI_OBJECT_STORAGE_BUCKET => bucket: String {BUCKET} = "opengeni-files",
        /// The S3 address that services use.
        #[strands(S3_STORE)]
        OPENGENI_OBJECT_STORAGE_ENDPOINT => s3_endpoint: Option<UrlText> as Option<Url> {STORE_URL},
        /// The S3 address for transfers inside the deployment, if it differs.
        #[since(V0_18_0)]
        #[strands(S3_STORE)]
        OPENGENI_OBJECT_STORAGE_INTERNAL_ENDPOINT => s3_internal_endpoint: Option<UrlText> as Option<Url> {STORE_URL},
        /// The S3 address that sandboxes use, if it differs.
        OPENGENI_OBJECT_STORAGE_SANDBOX_ENDPOINT => s3_sandbox_endpoint: Option<UrlText> as Option<Url> {STORE_URL},
        /// The S3 region.
        OPENGENI_OBJECT_STORAGE_REGION => s3_region: String {REGION} = "us-east-1",
        /// The S3 vendor's name, for mounting the bucket in a sandbox.
        OPENGENI_OBJECT_STORAGE_S3_PROVIDER => s3_provider: String {NAME} = "Minio",
        /// The S3 key's id.
        OPENGENI_OBJECT_STORAGE_ACCESS_KEY_ID => s3_access_key_id: Option<String> {S3_KEY_ID},
        /// The S3 key's secret.
        OPENGENI_OBJECT_STORAGE_SECRET_ACCESS_KEY => s3_secret_access_key: Option<Secret> {SECRET},
        /// Whether the bucket goes in the path rather than the host name.
        OPENGENI_OBJECT_STORAGE_FORCE_PATH_STYLE => s3_force_path_style: bool = "true",
        /// An Azure connection string, in place of an account's name and key.
        #[strands(AZURE_STORE)]
        OPENGENI_OBJECT_STORAGE_AZURE_CONNECTION_STRING => azure_connection_string: Option<Secret> {AZURE_CONNECTION},
        /// The Azure storage account.
        #[strands(AZURE_STORE)]
        OPENGENI_OBJECT_STORAGE_AZURE_ACCOUNT_NAME => azure_account_name: Option<String> {AZURE_ACCOUNT},
        /// That account's key.
        OPENGENI_OBJECT_STORAGE_AZURE_ACCOUNT_KEY => azure_account_key: Option<Secret> {AZURE_KEY},
        /// That account's address, if it is not the usual one.
        OPENGENI_OBJECT_STORAGE_AZURE_ENDPOINT => azure_endpoint: Option<UrlText> as Option<Url> {STORE_URL},
        /// The Google Cloud project.
        OPENGENI_OBJECT_STORAGE_GCS_PROJECT_ID => gcs_project_id: Option<String> {NAME},
        /// A Google service account's key, as JSON.
        OPENGENI_OBJECT_STORAGE_GCS_CREDENTIALS_JSON => gcs_credentials_json: Option<Secret> {GCS_KEY},
        /// The path of a file with that key.
        OPENGENI_OBJECT_STORAGE_GCS_KEY_FILENAME => gcs_key_filename: Option<String> {PATH},
        /// Google Cloud Storage's address, if it is not the usual one.
        #[strands(GCS_STORE)]
        OPENGENI_OBJECT_STORAGE_GCS_API_ENDPOINT => gcs_api_endpoint: Option<UrlText> as Option<Url> {GCS_URL},
    } checked by check

    /// How uploaded documents are indexed for search.
    pub struct Documents {
        /// The parser that extracts their text.
        OPENGENI_DOCUMENT_PARSER => parser: String {ANY} = "liteparse",
        /// The size of a chunk.
        OPENGENI_DOCUMENT_CHUNK_SIZE => chunk_size: NonZeroU64 = "1200",
        /// How much of a chunk the next one repeats.
        OPENGENI_DOCUMENT_CHUNK_OVERLAP => chunk_overlap: u64 = "160",
        /// Who computes embeddings.
        #[strands(EMBEDDINGS)]
        OPENGENI_DOCUMENT_EMBEDDING_PROVIDER => embedding_provider: EmbeddingProvider as Word<EmbeddingProvider> = "openai",
        /// The embedding model.
        #[strands(EMBEDDINGS)]
        OPENGENI_DOCUMENT_EMBEDDING_MODEL => embedding_model: String {EMBEDDING_MODEL} = "text-embedding-3-large",
        /// The length of its vectors.
        OPENGENI_DOCUMENT_EMBEDDING_DIMENSIONS => embedding_dimensions: NonZeroU64 {EMBEDDING_SIZE} = "3072",
        /// A key for embeddings, in place of the model provider's.
        OPENGENI_DOCUMENT_EMBEDDING_API_KEY => embedding_api_key: Option<Secret> {TOKEN},
        /// An address for embeddings, in place of the model provider's.
        OPENGENI_DOCUMENT_EMBEDDING_BASE_URL => embedding_base_url: Option<UrlText> as Option<Url> {API_BASE},
        /// Who names and summarises a new document.
        #[since(V0_18_0)]
        OPENGENI_DOCUMENT_CURATION_PROVIDER => curation_provider: CurationProvider as Word<CurationProvider> = "openai",
        /// The model that does so.
        #[since(V0_18_0)]
        OPENGENI_DOCUMENT_CURATION_MODEL => curation_model: String {NAME} = "gpt-4o-mini",
        /// A key for that model, in place of the model provider's.
        #[since(V0_18_0)]
        OPENGENI_DOCUMENT_CURATION_API_KEY => curation_api_key: Option<Secret> {TOKEN},
        /// An address for that model, in place of the model provider's.
        #[since(V0_18_0)]
        OPENGENI_DOCUMENT_CURATION_BASE_URL => curation_base_url: Option<UrlText> as Option<Url> {API_BASE},
    } checked by check
}

keywords! {
    /// A kind of object store.
    pub enum StorageBackend {
        /// Any server that speaks S3.
        S3Compatible = "s3-compatible",
        /// Amazon's own S3, which can use the machine's role in place of a key.
        AwsS3 = "aws-s3",
        /// Azure Blob Storage.
        AzureBlob = "azure-blob",
        /// Google Cloud Storage.
        Gcs = "gcs",
    }

    /// Who computes embeddings.
    pub enum EmbeddingProvider {
        /// An API that speaks OpenAI's protocol.
        OpenAi = "openai",
        /// A local stand-in, for tests.
        Deterministic = "deterministic",
    }

    /// Who names and summarises a new document.
    pub enum CurationProvider {
        /// A model behind OpenAI's protocol.
        OpenAi = "openai",
        /// Local rules, with no model.
        Heuristic = "heuristic",
        /// Nobody.
        None = "none",
    }
}

const BACKEND: &str = OPENGENI_OBJECT_STORAGE_BACKEND;
const S3_ENDPOINTS: &[&str] = &[
    OPENGENI_OBJECT_STORAGE_ENDPOINT,
    OPENGENI_OBJECT_STORAGE_INTERNAL_ENDPOINT,
    OPENGENI_OBJECT_STORAGE_SANDBOX_ENDPOINT,
];
const S3_KEY: [&str; 2] =
    [OPENGENI_OBJECT_STORAGE_ACCESS_KEY_ID, OPENGENI_OBJECT_STORAGE_SECRET_ACCESS_KEY];
const AZURE_ONLY: &[&str] = &[
    OPENGENI_OBJECT_STORAGE_AZURE_CONNECTION_STRING,
    OPENGENI_OBJECT_STORAGE_AZURE_ACCOUNT_NAME,
    OPENGENI_OBJECT_STORAGE_AZURE_ACCOUNT_KEY,
    OPENGENI_OBJECT_STORAGE_AZURE_ENDPOINT,
];
const GCS_ONLY: &[&str] = &[
    OPENGENI_OBJECT_STORAGE_GCS_PROJECT_ID,
    OPENGENI_OBJECT_STORAGE_GCS_CREDENTIALS_JSON,
    OPENGENI_OBJECT_STORAGE_GCS_KEY_FILENAME,
    OPENGENI_OBJECT_STORAGE_GCS_API_ENDPOINT,
];

impl ObjectStorage {
    /// One part of the Azure connection string, unless it is missing or empty.
    pub(crate) fn azure_connection(&self, key: &str) -> Option<&str> {
        let mut parts = self.azure_connection_string.as_ref()?.expose().split(';');
        let value = parts.find_map(|part| part.trim().strip_prefix(key)?.strip_prefix('='));
        value.filter(|value| !value.is_empty())
    }

    fn check(&self, loader: &mut Loader<'_>) {
        let foreign: &[&[&str]] = match self.backend {
            StorageBackend::S3Compatible | StorageBackend::AwsS3 => {
                self.check_s3(loader);
                &[AZURE_ONLY, GCS_ONLY]
            }
            StorageBackend::AzureBlob => {
                let when = when(BACKEND, "is azure-blob", "choose another backend");
                let name = OPENGENI_OBJECT_STORAGE_AZURE_ACCOUNT_NAME;
                let account = [name, OPENGENI_OBJECT_STORAGE_AZURE_ACCOUNT_KEY];
                when.require_or(OPENGENI_OBJECT_STORAGE_AZURE_CONNECTION_STRING, &account, loader);
                &[S3_ENDPOINTS, &S3_KEY, GCS_ONLY]
            }
            StorageBackend::Gcs => {
                self.check_gcs(loader);
                &[S3_ENDPOINTS, &S3_KEY, AZURE_ONLY]
            }
        };
        for variable in foreign.iter().copied().flatten() {
            if loader.has(variable) {
                let state = format!("is {}", self.backend);
                let when = when(BACKEND, &state, "choose the backend that it is for");
                when.conflict(variable, "must not be set", &format!("unset {variable}"), loader);
            }
        }
    }

    fn check_s3(&self, loader: &mut Loader<'_>) {
        loader.both_or_neither(S3_KEY, &[BACKEND]);
        if self.backend == StorageBackend::S3Compatible
            && let Some(endpoint) = S3_ENDPOINTS.iter().find(|name| loader.has(name))
        {
            let when = When {
                text: "an s3-compatible store has an endpoint".to_owned(),
                given: vec![endpoint, BACKEND],
                otherwise: "make the backend aws-s3, which can use the machine's role",
            };
            when.require(&S3_KEY, loader);
        }
    }

    fn check_gcs(&self, loader: &mut Loader<'_>) {
        if let Some(text) = self.gcs_credentials_json.as_ref().map(Secret::expose)
            && let Err(error) = json::check_syntax(text)
        {
            let error = error.with_hint(
                "give the contents of the key file, or put its path in OPENGENI_OBJECT_STORAGE_GCS_KEY_FILENAME",
            );
            loader
                .report
                .push_if_readable(error.about(OPENGENI_OBJECT_STORAGE_GCS_CREDENTIALS_JSON));
        }
    }
}

impl Documents {
    fn check(&self, loader: &mut Loader<'_>) {
        if self.chunk_overlap >= self.chunk_size.get() {
            let lower = [OPENGENI_DOCUMENT_CHUNK_OVERLAP];
            loader.too_high(&lower, "must be less than", OPENGENI_DOCUMENT_CHUNK_SIZE, &[]);
        }
    }
}
