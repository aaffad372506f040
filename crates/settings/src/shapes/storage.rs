//! The object store, as the SDKs of its three vendors take it.

use opengeni_input::js;
use serde_json::Value;

use super::{NAME, Shape, adding, base_url, is_made_of, needs, path, shape, unusable};
use crate::StorageBackend as Backend;
use crate::names::*;

pub(crate) const BUCKET: Shape = shape("a name alone, such as `north-files`", |text, settings| {
    let storage = &settings.object_storage;
    let (name, separators) = match storage.backend {
        // Google's client takes the bucket's URL too.
        Backend::Gcs => (text.trim_start_matches("gs://").trim_end_matches('/'), ".-_"),
        Backend::AzureBlob => (text, "-"),
        _ if text.starts_with("arn:") && !storage.s3_force_path_style => return Ok(()),
        Backend::S3Compatible | Backend::AwsS3 => (text, ".-"),
    };
    let endpoint = storage.s3_endpoint.as_ref();
    let takes_capitals = endpoint.is_some_and(|url| url.expose().contains(".backblazeb2.com"));
    let is_valid = if takes_capitals {
        is_made_of(name, separators)
    } else {
        is_in_small_letters(name, separators)
    };
    unusable("is not a name that the store gives a bucket, so every upload fails")
        .given(&[OPENGENI_OBJECT_STORAGE_BACKEND])
        .when(!is_valid)
});

pub(crate) const REGION: Shape = shape("a region, such as `eu-west-1`", |text, settings| {
    let storage = &settings.object_storage;
    let is_amazon = match storage.backend {
        // OpenGeni's values for AWS have this placeholder, for the operator to replace.
        _ if text == "AWS_REGION" => return Ok(()),
        Backend::AzureBlob | Backend::Gcs => return Ok(()),
        Backend::S3Compatible => false,
        Backend::AwsS3 => storage.s3_endpoint.is_none(),
    };
    let is_zone = matches!(text.as_bytes(), [.., b'-', b'0'..=b'9', b'a'..=b'z']);
    unusable("is not the name of a region, so every upload fails")
        .given(&[OPENGENI_OBJECT_STORAGE_BACKEND])
        .when(!is_made_of(text, "-") || (is_amazon && is_zone))
});

pub(crate) const STORE_URL: Shape =
    shape("an http or https URL without the bucket", |text, settings| {
        let (url, bucket) = (base_url(text)?, settings.object_storage.bucket.as_str());
        let is_in_host = url.domain().and_then(|host| host.strip_prefix(bucket));
        let is_in_host = is_in_host.is_some_and(|rest| rest.starts_with(".s3."));
        // Azure's emulator has the account's name as its path.
        let is_account =
            settings.object_storage.backend == Backend::AzureBlob && url.port().is_some();
        let is_in_path = path(&url).strip_prefix('/') == Some(bucket) && !is_account;
        unusable("names the bucket, which the client adds a second time")
            .given(&[OPENGENI_OBJECT_STORAGE_BUCKET])
            .when(is_in_host || is_in_path)
    });

pub(crate) const S3_KEY_ID: Shape = shape("a key's id", |text, settings| {
    NAME.judge(text, settings)?;
    needs(&[OPENGENI_OBJECT_STORAGE_ENDPOINT], "is not set, so uploads are off despite the S3 key")
        .given(&[OPENGENI_OBJECT_STORAGE_BACKEND])
        .hint("set it or, for Amazon's own S3, set OPENGENI_OBJECT_STORAGE_BACKEND=aws-s3")
        .when(settings.object_storage.backend == Backend::S3Compatible)
});

pub(crate) const AZURE_CONNECTION: Shape =
    shape("the connection string of an access key", |_, settings| {
        let has = |key| settings.object_storage.azure_connection(key).is_some();
        unusable("has no AccountName and AccountKey, so the API throws as it starts")
            .when(!has("AccountName") || !has("AccountKey"))?;
        unusable("lacks its protocol or its endpoint, so the API throws as it starts")
            .hint("add DefaultEndpointsProtocol=https, and an EndpointSuffix or a BlobEndpoint")
            .when(
                !has("DefaultEndpointsProtocol") || !(has("EndpointSuffix") || has("BlobEndpoint")),
            )
    });

pub(crate) const AZURE_ACCOUNT: Shape = shape("a name alone, such as `north`", |text, _| {
    unusable("is not small letters and digits, so no such account is found")
        .when(!is_in_small_letters(text, ""))
});

pub(crate) const AZURE_KEY: Shape = shape("an access key, in base64", |text, _| {
    unusable("is a connection string or a signature, so every request is refused")
        .when(js::trim(text).trim_end_matches('=').contains(['=', ';', '&']))
});

pub(crate) const GCS_URL: Shape =
    shape("a base URL, without /storage/v1", |text, _| adding(&["/storage/v1"], &base_url(text)?));

pub(crate) const GCS_KEY: Shape = shape("a service account's key file", |text, _| {
    let file: Value = serde_json::from_str(text).unwrap_or_default();
    let signers = ["client_email", "service_account_impersonation_url"];
    unusable("names no service account, so no URL of a file can be signed")
        .when(signers.iter().all(|key| file[key].is_null()))?;
    unusable("has a private key whose line ends were escaped twice, so no URL can be signed")
        .when(file["private_key"].as_str().is_some_and(|key| key.contains(r"\n")))
});

fn is_in_small_letters(name: &str, separators: &str) -> bool {
    is_made_of(name, separators) && !name.contains(|c: char| c.is_ascii_uppercase())
}
