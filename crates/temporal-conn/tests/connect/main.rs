//! Connections on loopback. Those that reach Temporal go through a TLS front to a dev server.

#![cfg(feature = "connect")]
#![expect(clippy::unwrap_used, clippy::expect_used, reason = "a test's own set-up may panic")]

mod dev_server;
mod front;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use dev_server::DevServer;
use front::{Authority, Front, SERVER_NAME};
use opengeni_settings::{Env, Temporal};
use opengeni_temporal_conn::{ConnectError, ConnectionOptions, Namespace};
use tokio::net::TcpListener;

const KEY: &str = "key-6f1c9be2";

/// Names are given without `OPENGENI_TEMPORAL_`, and files as they are.
fn options(port: u16, variables: &[(&str, &str)]) -> ConnectionOptions {
    let mut env = Env::from_iter([("OPENGENI_TEMPORAL_HOST", format!("127.0.0.1:{port}"))]);
    for (name, value) in variables {
        let value =
            if name.ends_with("BASE64") { STANDARD.encode(value) } else { (*value).to_owned() };
        env.set(format!("OPENGENI_TEMPORAL_{name}"), value);
    }
    ConnectionOptions::new(&Temporal::load(&env).unwrap())
}

async fn ping(port: u16, variables: &[(&str, &str)]) -> Result<Namespace, ConnectError> {
    let connection = options(port, variables).connect().await?;
    assert!(!format!("{connection:?}").contains(KEY));
    connection.describe_namespace().await
}

/// As `ping`, trusting `ca` for the front's name.
async fn ping_tls(
    front: &Front,
    ca: &Authority,
    more: &[(&str, &str)],
) -> Result<Namespace, ConnectError> {
    let trust =
        [("TLS_ROOT_CA_CERTIFICATE_BASE64", ca.pem.as_str()), ("TLS_SERVER_NAME", SERVER_NAME)];
    ping(front.port, &[&trust, more].concat()).await
}

async fn ping_as(
    front: &Front,
    ca: &Authority,
    issuer: &Authority,
) -> Result<Namespace, ConnectError> {
    let (certificate, key) = issuer.issue("worker");
    let identity =
        [("TLS_CLIENT_CERTIFICATE_BASE64", &*certificate), ("TLS_CLIENT_PRIVATE_KEY_BASE64", &key)];
    ping_tls(front, ca, &identity).await
}

#[tokio::test]
#[ignore = "needs the `temporal` dev server on PATH"]
async fn a_dev_server_answers_over_every_kind_of_connection() {
    let server = DevServer::start().await;
    let ca = Authority::new("ours");

    let namespace = ping(server.port, &[]).await.unwrap();
    assert_eq!((namespace.name.as_str(), namespace.state.as_str()), ("default", "registered"));
    assert!(namespace.retention.is_some());

    let host = std::process::Command::new("uname").arg("-n").output().unwrap().stdout;
    let identity = format!("{}@{}", std::process::id(), String::from_utf8(host).unwrap().trim());
    let connection = options(server.port, &[]).connect().await.unwrap();
    assert_eq!(connection.client().connection().identity(), identity);

    let private = Front::start(&ca, server.port, None, None).await;
    assert_eq!(ping_tls(&private, &ca, &[]).await.as_ref(), Ok(&namespace));
    assert_eq!(private.authorities(), [SERVER_NAME]);

    let mutual = Front::start(&ca, server.port, Some(&ca), None).await;
    assert_eq!(ping_as(&mutual, &ca, &ca).await.as_ref(), Ok(&namespace));

    let keyed = Front::start(&ca, server.port, None, Some(KEY)).await;
    assert_eq!(
        ping_tls(&keyed, &ca, &[("API_KEY", &format!(" {KEY}\n"))]).await.as_ref(),
        Ok(&namespace)
    );

    assert_eq!(
        ping(server.port, &[("NAMESPACE", "other")]).await,
        Err(ConnectError::UnknownNamespace)
    );
    let in_clear = ping(server.port, &[("TLS_ROOT_CA_CERTIFICATE_BASE64", &ca.pem)]).await;
    assert_eq!(in_clear, Err(ConnectError::NotTls));
}

#[tokio::test]
async fn each_refusal_by_the_front_is_named() {
    let (ca, stranger) = (Authority::new("ours"), Authority::new("theirs"));
    let keyed = Front::start(&ca, 0, None, Some(KEY)).await;
    assert_eq!(ping_tls(&keyed, &stranger, &[]).await, Err(ConnectError::WrongCa));
    assert_eq!(
        ping_tls(&keyed, &ca, &[("TLS_SERVER_NAME", "other.test")]).await,
        Err(ConnectError::WrongName)
    );
    assert_eq!(
        ping_tls(&keyed, &ca, &[("API_KEY", "stale")]).await,
        Err(ConnectError::KeyRejected)
    );
    assert_eq!(ping_tls(&keyed, &ca, &[]).await, Err(ConnectError::KeyRejected));
    assert_eq!(ping(keyed.port, &[]).await, Err(ConnectError::TlsWanted));

    let mutual = Front::start(&ca, 0, Some(&ca), None).await;
    for _ in 0..20 {
        assert_eq!(ping_tls(&mutual, &ca, &[]).await, Err(ConnectError::ClientCertificateWanted));
        assert_eq!(
            ping_as(&mutual, &ca, &stranger).await,
            Err(ConnectError::ClientCertificateWanted)
        );
    }
}

#[tokio::test]
async fn a_closed_port_is_refused() {
    assert_eq!(ping(dev_server::free_port(), &[]).await, Err(ConnectError::Refused));
}

#[tokio::test]
async fn a_key_that_is_no_header_value_is_refused_before_connecting() {
    let outcome = ping(dev_server::free_port(), &[("API_KEY", "one\ntwo")]).await;
    assert_eq!(outcome, Err(ConnectError::UnsendableKey));
}

#[tokio::test]
async fn a_key_never_travels_in_clear() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, ca) = (listener.local_addr().unwrap().port(), Authority::new("ours"));
    let first_byte = async {
        let (peer, _) = listener.accept().await.unwrap();
        let mut byte = [0];
        peer.peek(&mut byte).await.unwrap();
        byte[0]
    };
    let variables =
        [("API_KEY", KEY), ("TLS_ENABLED", "false"), ("TLS_ROOT_CA_CERTIFICATE_BASE64", &ca.pem)];
    let (outcome, first_byte) = tokio::join!(ping(port, &variables), first_byte);
    assert_eq!(first_byte, 0x16, "a TLS handshake starts with this byte");
    assert!(outcome.is_err());
}

#[tokio::test]
async fn a_silent_peer_ends_in_the_deadline() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    assert_eq!(ping(listener.local_addr().unwrap().port(), &[]).await, Err(ConnectError::Deadline));
}
