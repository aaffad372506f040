use opengeni_input::{Secret, UrlText, js};
use opengeni_settings::{Temporal, TlsMaterial};
use url::{Host, Url};

const DEFAULT_PORT: u16 = 7233;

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
    /// TLS is on if it is asked for, or if there is a key or anything else that needs it.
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
        }
    }

    /// The address as a gRPC client wants it. Its scheme follows [`tls`](Self::tls).
    pub fn url(&self) -> Result<Url, InvalidAddress> {
        let (host, port) = self.host_and_port()?;
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        Url::parse(&format!("{scheme}://{host}:{port}")).map_err(|_| InvalidAddress)
    }

    pub(crate) fn host_and_port(&self) -> Result<(Host, u16), InvalidAddress> {
        let address = js::trim(self.address.expose());
        let (host, port) = match address.rsplit_once(':') {
            Some((host, port)) if !address.ends_with(']') => (host, port.parse().ok()),
            _ => (address, Some(DEFAULT_PORT)),
        };
        Host::parse(host).ok().zip(port.filter(|&port| port > 0)).ok_or(InvalidAddress)
    }
}

/// Whether `key` can be a gRPC header's value. The client drops one that cannot, in silence.
pub(crate) fn is_sendable(key: &Secret) -> bool {
    key.expose().bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(address: &str) -> Option<String> {
        let options =
            ConnectionOptions { address: address.into(), namespace: String::new(), tls: None };
        options.url().ok().map(String::from)
    }

    #[test]
    fn an_address_without_a_port_gets_temporals() {
        assert_eq!(url("temporal").as_deref(), Some("http://temporal:7233/"));
        assert_eq!(url("[::1]").as_deref(), Some("http://[::1]:7233/"));
        assert_eq!(url("[::1]:9").as_deref(), Some("http://[::1]:9/"));
        assert_eq!(url("temporal:80").as_deref(), Some("http://temporal/"));
    }

    #[test]
    fn anything_but_a_host_and_port_is_refused() {
        for address in [
            "https://a:1",
            "https://a",
            "a:1/b",
            "a/b",
            "u@a:1",
            "u:p@a",
            "::1",
            "a:",
            ":1",
            "a:0",
            "a:65536",
        ] {
            assert_eq!(url(address), None, "{address}");
        }
    }
}
