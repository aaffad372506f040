use opengeni_input::{Diagnostic, Report};
use opengeni_settings::TlsMaterial;
use opengeni_settings::names::*;
use url::Host;

use crate::options::is_sendable;
use crate::{ConnectionOptions, Tls, codes};

const CERTIFICATE: &str = "CERTIFICATE";
const PRIVATE_KEY: &str = "PRIVATE KEY";

impl ConnectionOptions {
    /// Warns of what loads, but will not connect.
    pub fn check(&self, report: &mut Report) {
        let has_credential =
            self.tls.as_ref().is_some_and(|tls| tls.api_key.is_some() || tls.identity.is_some());
        match self.host_and_port() {
            Err(_) => {
                let predicate = "is not a plain `host` or `host:port`";
                report.push_if_readable(Diagnostic::new(
                    &codes::TEMPORAL_ADDRESS,
                    [OPENGENI_TEMPORAL_HOST],
                    predicate,
                ));
            }
            Ok((Host::Domain(host), _)) if is_cloud(&host) && !has_credential => {
                let certificate = OPENGENI_TEMPORAL_TLS_CLIENT_CERTIFICATE_BASE64;
                let wanted = [OPENGENI_TEMPORAL_API_KEY, certificate];
                let predicate = "or a client certificate is needed for Temporal Cloud";
                report.push_if_readable(
                    Diagnostic::unmet(&codes::TEMPORAL_CREDENTIALS, wanted, predicate)
                        .given([OPENGENI_TEMPORAL_HOST]),
                );
            }
            Ok(_) => {}
        }
        if let Some(tls) = &self.tls {
            check_key(tls, report);
            check_files(tls, report);
        }
    }
}

fn is_cloud(host: &str) -> bool {
    host.ends_with(".tmprl.cloud") || host.ends_with(".api.temporal.io")
}

fn check_key(tls: &Tls, report: &mut Report) {
    let predicate = match &tls.api_key {
        Some(key) if key.expose().to_ascii_lowercase().starts_with("bearer ") => {
            "starts with `Bearer`"
        }
        Some(key) if !is_sendable(key) => "has a character that cannot go in a header",
        _ => return,
    };
    report.push_if_readable(Diagnostic::new(
        &codes::TEMPORAL_API_KEY,
        [OPENGENI_TEMPORAL_API_KEY],
        predicate,
    ));
}

fn check_files(Tls { root_ca, identity, .. }: &Tls, report: &mut Report) {
    let (certificate, key) = identity.as_ref().map(|it| (&it.certificate, &it.key)).unzip();
    for (variable, file, wanted, other) in [
        (
            OPENGENI_TEMPORAL_TLS_ROOT_CA_CERTIFICATE_BASE64,
            root_ca.as_ref(),
            CERTIFICATE,
            PRIVATE_KEY,
        ),
        (OPENGENI_TEMPORAL_TLS_CLIENT_CERTIFICATE_BASE64, certificate, CERTIFICATE, PRIVATE_KEY),
        (OPENGENI_TEMPORAL_TLS_CLIENT_PRIVATE_KEY_BASE64, key, PRIVATE_KEY, CERTIFICATE),
    ] {
        let Some(file) = file.filter(|file| !has_block(file, wanted)) else { continue };
        let finding = if has_block(file, other) {
            Diagnostic::new(
                &codes::TEMPORAL_PEM,
                [variable],
                format!("holds a {other}, not a {wanted}"),
            )
            .with_hint("check whether the certificate and the key are swapped")
        } else {
            Diagnostic::new(
                &codes::TEMPORAL_PEM,
                [variable],
                format!("is not a PEM file with a {wanted}"),
            )
        };
        report.push_if_readable(finding);
    }
}

fn has_block(file: &TlsMaterial, label: &str) -> bool {
    String::from_utf8_lossy(file.expose()).contains(&format!("{label}-----"))
}
