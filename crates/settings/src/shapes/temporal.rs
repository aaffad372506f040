//! What a client needs to reach Temporal.

use opengeni_input::js;
use url::Host;

use super::{NAME, Shape, Verdict, fault, shape, starts_with_bearer, unusable};
use crate::keys::decode_strictly;
use crate::names::*;
use crate::{Temporal, codes};

pub(crate) const FRONTEND: Shape =
    shape("a host and port, such as `temporal:7233`", |_, settings| {
        fault(&codes::TEMPORAL_ADDRESS, "is not a plain `host` or `host:port`")
            .when(Temporal::split_address(&settings.temporal.host).is_none())?;
        fault(&codes::TEMPORAL_CREDENTIALS, "or a client certificate is needed for Temporal Cloud")
            .wanting(&[OPENGENI_TEMPORAL_API_KEY])
            .given(&[OPENGENI_TEMPORAL_TLS_CLIENT_CERTIFICATE_BASE64])
            .when(
                settings.temporal.tls_client_certificate.is_none() && is_cloud(&settings.temporal),
            )
    });

pub(crate) const NAMESPACE: Shape = shape(NAME.takes, |text, settings| {
    NAME.judge(text, settings)?;
    unusable("lacks the account's id, without which Temporal Cloud finds no namespace")
        .given(&[OPENGENI_TEMPORAL_HOST])
        .hint("write it as in agents.a1b2c")
        .when(!text.contains('.') && is_cloud(&settings.temporal))
});

fn is_cloud(temporal: &Temporal) -> bool {
    matches!(Temporal::split_address(&temporal.host), Some((Host::Domain(host), _))
        if host.ends_with(".tmprl.cloud") || host.ends_with(".api.temporal.io"))
}

pub(crate) const TEMPORAL_KEY: Shape = shape("a key alone, without `Bearer`", |text, _| {
    let key = js::trim(text);
    fault(&codes::TEMPORAL_API_KEY, "starts with `Bearer`").when(starts_with_bearer(key))?;
    fault(&codes::TEMPORAL_API_KEY, "has a character that cannot go in a header")
        .when(!Temporal::can_send(key))
});

pub(crate) const CERTIFICATE: Shape =
    shape("a PEM file in base64", |text, _| pem_file(text, "CERTIFICATE", "PRIVATE KEY"));

pub(crate) const PRIVATE_KEY: Shape =
    shape(CERTIFICATE.takes, |text, _| pem_file(text, "PRIVATE KEY", "CERTIFICATE"));

fn pem_file(text: &str, wanted: &str, other: &str) -> Verdict {
    let file = decode_strictly(text).unwrap_or_default();
    let has = |label| String::from_utf8_lossy(&file).contains(&format!("{label}-----"));
    fault(&codes::TEMPORAL_PEM, format!("holds a {other}, not a {wanted}"))
        .hint("check whether the certificate and the key are swapped")
        .when(!has(wanted) && has(other))?;
    fault(&codes::TEMPORAL_PEM, format!("is not a PEM file with a {wanted}")).when(!has(wanted))
}
