use opengeni_input::{Secret, UrlText, js};
use url::Host;

use crate::TlsMaterial;
use crate::declare::sections;
use crate::formats::PrivateKey;

const DEFAULT_PORT: u16 = 7233;

sections! {
    /// The Temporal server that runs turns.
    pub struct Temporal {
        /// The frontend, as `host:port`.
        #[strands(TEMPORAL_SERVER)]
        OPENGENI_TEMPORAL_HOST => host: UrlText {FRONTEND} = "127.0.0.1:7233",
        /// The namespace.
        #[strands(TEMPORAL_WORK)]
        OPENGENI_TEMPORAL_NAMESPACE => namespace: String {NAMESPACE} = "default",
        /// The queue that workers poll.
        #[strands(TEMPORAL_WORK)]
        OPENGENI_TEMPORAL_TASK_QUEUE => task_queue: String {NAME} = "opengeni-runs-ts",
        /// Whether to use TLS. An API key or any other TLS setting also turns it on.
        OPENGENI_TEMPORAL_TLS_ENABLED => tls_enabled: bool = "false",
        /// An API key, as Temporal Cloud issues.
        OPENGENI_TEMPORAL_API_KEY => api_key: Option<Secret> {TEMPORAL_KEY},
        /// The name on the server's certificate, if it is not the host's.
        OPENGENI_TEMPORAL_TLS_SERVER_NAME => tls_server_name: Option<String> {HOST},
        /// A private certificate authority: its PEM file, in base64.
        OPENGENI_TEMPORAL_TLS_ROOT_CA_CERTIFICATE_BASE64 => tls_root_ca: Option<TlsMaterial> {CERTIFICATE},
        /// The client's certificate for mutual TLS: its PEM file, in base64.
        OPENGENI_TEMPORAL_TLS_CLIENT_CERTIFICATE_BASE64 => tls_client_certificate: Option<TlsMaterial> {CERTIFICATE},
        /// That certificate's private key: its PEM file, in base64.
        OPENGENI_TEMPORAL_TLS_CLIENT_PRIVATE_KEY_BASE64 => tls_client_key: Option<TlsMaterial> as Option<PrivateKey> {PRIVATE_KEY},
    } both or neither (OPENGENI_TEMPORAL_TLS_CLIENT_CERTIFICATE_BASE64, OPENGENI_TEMPORAL_TLS_CLIENT_PRIVATE_KEY_BASE64)
}

impl Temporal {
    /// Whether `key` can be a gRPC header's value. A client drops one that cannot, in silence.
    pub fn can_send(key: &str) -> bool {
        key.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic())
    }

    /// A frontend's host and port, or `None` if its address has anything else in it.
    pub fn split_address(address: &UrlText) -> Option<(Host, u16)> {
        let address = js::trim(address.expose());
        let (host, port) = match address.rsplit_once(':') {
            Some((host, port)) if !address.ends_with(']') => (host, port.parse().ok()),
            _ => (address, Some(DEFAULT_PORT)),
        };
        Host::parse(host).ok().zip(port.filter(|&port| port > 0))
    }
}
