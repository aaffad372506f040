//! A TLS proxy for gRPC, since the dev server has no TLS or authentication of its own.

use std::sync::{Arc, Mutex};

use http_body_util::{Either, Empty};
use hyper::body::{Bytes, Incoming};
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::{TokioExecutor, TokioIo};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::aws_lc_rs::default_provider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};

pub(crate) const SERVER_NAME: &str = "temporal.test";

pub(crate) struct Authority {
    pub(crate) pem: String,
    issuer: CertifiedIssuer<'static, KeyPair>,
}

impl Authority {
    pub(crate) fn new(name: &str) -> Self {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, name);
        let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        Self { pem: issuer.pem(), issuer }
    }

    /// A certificate for `name` and its key, both in PEM.
    pub(crate) fn issue(&self, name: &str) -> (String, String) {
        let key = KeyPair::generate().unwrap();
        let params = CertificateParams::new([name.to_owned()]).unwrap();
        (params.signed_by(&key, &self.issuer).unwrap().pem(), key.serialize_pem())
    }
}

pub(crate) struct Front {
    pub(crate) port: u16,
    authorities: Arc<Mutex<Vec<String>>>,
}

impl Front {
    pub(crate) async fn start(
        ca: &Authority,
        backend: u16,
        clients: Option<&Authority>,
        key: Option<&'static str>,
    ) -> Self {
        let acceptor = TlsAcceptor::from(Arc::new(server_config(ca, clients)));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let front =
            Self { port: listener.local_addr().unwrap().port(), authorities: Arc::default() };
        let seen = Arc::clone(&front.authorities);
        tokio::spawn(async move {
            while let Ok((peer, _)) = listener.accept().await {
                let Ok(peer) = acceptor.accept(peer).await else { continue };
                let seen = Arc::clone(&seen);
                let service = service_fn(move |request: Request<Incoming>| {
                    seen.lock().unwrap().extend(request.uri().authority().map(ToString::to_string));
                    forward(request, backend, key)
                });
                let server = hyper::server::conn::http2::Builder::new(TokioExecutor::new());
                tokio::spawn(server.serve_connection(TokioIo::new(peer), service));
            }
        });
        front
    }

    /// The distinct `:authority` values that requests carried.
    pub(crate) fn authorities(&self) -> Vec<String> {
        let mut seen = self.authorities.lock().unwrap().clone();
        seen.dedup();
        seen
    }
}

fn server_config(ca: &Authority, clients: Option<&Authority>) -> ServerConfig {
    let provider = Arc::new(default_provider());
    let verifier = clients.map_or_else(WebPkiClientVerifier::no_client_auth, |clients| {
        let mut roots = RootCertStore::empty();
        roots.add(clients.issuer.der().clone()).unwrap();
        WebPkiClientVerifier::builder_with_provider(roots.into(), Arc::clone(&provider))
            .build()
            .unwrap()
    });
    let (certificate, key) = ca.issue(SERVER_NAME);
    let chain = vec![CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()];
    let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap();
    let mut config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_client_cert_verifier(verifier)
        .with_single_cert(chain, key)
        .unwrap();
    config.alpn_protocols = vec![b"h2".to_vec()];
    config
}

async fn forward(
    request: Request<Incoming>,
    backend: u16,
    key: Option<&str>,
) -> hyper::Result<Response<Either<Incoming, Empty<Bytes>>>> {
    let sent = request.headers().get("authorization").and_then(|value| value.to_str().ok());
    if key.is_some_and(|key| sent != Some(&format!("Bearer {key}"))) {
        let refusal = Response::builder()
            .header("content-type", "application/grpc")
            .header("grpc-status", "16");
        return Ok(refusal.body(Either::Right(Empty::new())).unwrap());
    }
    let backend = TokioIo::new(TcpStream::connect(("127.0.0.1", backend)).await.unwrap());
    let (mut sender, connection) =
        hyper::client::conn::http2::handshake(TokioExecutor::new(), backend).await?;
    tokio::spawn(connection);
    Ok(sender.send_request(request).await?.map(Either::Left))
}
