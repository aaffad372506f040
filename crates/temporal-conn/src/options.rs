use opengeni_input::{Diagnostic, Env, Report, Secret, UrlText, js};
use opengeni_settings::{Settings, Temporal, TlsMaterial, Variable};
use url::Url;

/// How to reach Temporal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConnectionOptions {
    /// The frontend, as configured.
    pub address: UrlText,
    /// The namespace.
    pub namespace: String,
    /// `None` for a connection in clear.
    pub tls: Option<Tls>,
    warnings: Vec<Diagnostic>,
}

/// An encrypted connection. The API key is part of it, so it cannot travel without one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tls {
    /// The name to expect on the server's certificate, in place of the host's.
    pub server_name: Option<String>,
    /// The only authority to trust, in place of the system's.
    pub root_ca: Option<TlsMaterial>,
    /// The client's own certificate, for mutual TLS.
    pub identity: Option<ClientIdentity>,
    /// The key to send with each call.
    pub api_key: Option<Secret>,
}

/// A client certificate and its private key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClientIdentity {
    /// The certificate.
    pub certificate: TlsMaterial,
    /// The key.
    pub key: TlsMaterial,
}

/// An address that no client can connect to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "OPENGENI_TEMPORAL_HOST must be `host`, `host:port` or `[IPv6]:port`, with no scheme, path or login"
)]
#[non_exhaustive]
pub struct InvalidAddress;

impl ConnectionOptions {
    /// Loads Temporal's settings. What is wrong with any other setting is no error here.
    pub fn load(env: &Env) -> Result<Self, Report> {
        let mut all = Report::default();
        let settings = Settings::read(env, &mut all);
        let mut report = Report::default();
        for finding in all.diagnostics().iter().filter(|it| is_about_temporal(it)) {
            report.push(finding.clone());
        }
        report.into_result(Self::from_settings(&settings))
    }

    /// The options of loaded settings, with those of their warnings that are about Temporal.
    pub fn from_settings(settings: &Settings) -> Self {
        let warnings = settings.warnings().iter().filter(|it| is_about_temporal(it));
        Self { warnings: warnings.cloned().collect(), ..Self::new(&settings.temporal) }
    }

    /// The options of a section, which has no warnings. TLS is on if it is asked for, or if there
    /// is a key or anything else that needs it.
    pub fn new(settings: &Temporal) -> Self {
        let identity = settings.tls_client_certificate.clone().zip(settings.tls_client_key.clone());
        let tls = Tls {
            server_name: settings.tls_server_name.as_deref().map(|name| js::trim(name).to_owned()),
            root_ca: settings.tls_root_ca.clone(),
            identity: identity.map(|(certificate, key)| ClientIdentity { certificate, key }),
            api_key: settings.api_key.as_ref().map(Secret::trimmed),
        };
        Self {
            address: settings.host.clone(),
            namespace: settings.namespace.clone(),
            tls: (settings.tls_enabled || tls != Tls::default()).then_some(tls),
            warnings: Vec::new(),
        }
    }

    /// What loads, but is unlikely to connect. Log these at start-up.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The address as a gRPC client wants it. Its scheme follows [`tls`](Self::tls).
    pub fn url(&self) -> Result<Url, InvalidAddress> {
        let (host, port) = Temporal::split_address(&self.address).ok_or(InvalidAddress)?;
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        Url::parse(&format!("{scheme}://{host}:{port}")).map_err(|_| InvalidAddress)
    }
}

/// Whether the variable to change, or the one that a misspelt name stands for, is Temporal's.
fn is_about_temporal(finding: &Diagnostic) -> bool {
    let name = finding.suggestion().or(finding.variables().first().map(String::as_str));
    name.is_some_and(|it| it.starts_with("OPENGENI_TEMPORAL_") || it == Variable::RELEASE.name)
}
