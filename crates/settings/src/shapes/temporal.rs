//! What a client needs to reach Temporal.

use opengeni_input::js;
use url::Host;

use super::{NAME, Shape, Verdict, fault, shape, starts_with_bearer, unusable};
use crate::names::*;
use crate::{Temporal, TlsMaterial, codes};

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

pub(crate) const ROOT_CA: Shape = shape("a PEM file in base64", |_, settings| {
    certificate(settings.temporal.tls_root_ca.as_ref())
});

pub(crate) const CLIENT_CERTIFICATE: Shape = shape(ROOT_CA.takes, |_, settings| {
    certificate(settings.temporal.tls_client_certificate.as_ref())
});

pub(crate) const CLIENT_KEY: Shape = shape(ROOT_CA.takes, |_, settings| {
    let file = settings.temporal.tls_client_key.as_ref();
    let is_wrong = !has_block(file, "PRIVATE KEY");
    swapped("holds a CERTIFICATE, not a PRIVATE KEY", is_wrong && has_block(file, "CERTIFICATE"))?;
    fault(&codes::TEMPORAL_PEM, "is not a PEM file with a PRIVATE KEY").when(is_wrong)
});

fn certificate(file: Option<&TlsMaterial>) -> Verdict {
    let is_wrong = !has_block(file, "CERTIFICATE");
    swapped("holds a PRIVATE KEY, not a CERTIFICATE", is_wrong && has_block(file, "PRIVATE KEY"))?;
    fault(&codes::TEMPORAL_PEM, "is not a PEM file with a CERTIFICATE").when(is_wrong)
}

fn swapped(predicate: &'static str, is_swapped: bool) -> Verdict {
    let hint = "check whether the certificate and the key are swapped";
    fault(&codes::TEMPORAL_PEM, predicate).hint(hint).when(is_swapped)
}

fn has_block(file: Option<&TlsMaterial>, label: &str) -> bool {
    file.is_some_and(|it| String::from_utf8_lossy(it.expose()).contains(&format!("{label}-----")))
}
