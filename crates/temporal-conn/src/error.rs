use std::error::Error;

use temporalio_client::errors::ClientConnectError;
use temporalio_client::tonic::{Code, Status};

use crate::connect::DEADLINE;
use crate::{ConnectionOptions, InvalidAddress};

/// Why Temporal cannot be used, in an operator's terms. It never holds what the server said, which
/// could repeat the API key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message describes it")]
pub enum ConnectError {
    #[error(transparent)]
    InvalidAddress(#[from] InvalidAddress),
    #[error("OPENGENI_TEMPORAL_API_KEY has a character that cannot go in a header")]
    UnsendableKey,
    #[error("the host name in OPENGENI_TEMPORAL_HOST does not resolve")]
    UnknownHost,
    #[error("connection refused: nothing listens at OPENGENI_TEMPORAL_HOST")]
    Refused,
    #[error("the server does not speak TLS, which an API key or any TLS setting turns on")]
    NotTls,
    #[error(
        "wrong CA: the server's certificate is not signed by a trusted authority; \
         check OPENGENI_TEMPORAL_TLS_ROOT_CA_CERTIFICATE_BASE64"
    )]
    WrongCa,
    #[error(
        "wrong name: the server's certificate is for another name; check OPENGENI_TEMPORAL_TLS_SERVER_NAME"
    )]
    WrongName,
    #[error(
        "the server wants a client certificate that it trusts; \
         check OPENGENI_TEMPORAL_TLS_CLIENT_CERTIFICATE_BASE64 and its private key"
    )]
    ClientCertificateWanted,
    #[error(
        "the server hung up on a connection in clear; if it wants TLS, set OPENGENI_TEMPORAL_TLS_ENABLED"
    )]
    TlsWanted,
    #[error(
        "API key rejected: the server wants another OPENGENI_TEMPORAL_API_KEY, or one for this namespace"
    )]
    KeyRejected,
    #[error("unknown namespace: the server has none by the name in OPENGENI_TEMPORAL_NAMESPACE")]
    UnknownNamespace,
    #[error("deadline passed: the server did not answer within {DEADLINE:?}")]
    Deadline,
    #[error("cannot use Temporal: {0}")]
    Other(String),
}

impl ConnectError {
    pub(crate) fn of_connecting(error: &ClientConnectError, options: &ConnectionOptions) -> Self {
        match error {
            ClientConnectError::SystemInfoCallError(status) => Self::of_status(status, options),
            _ => Self::of_transport(error, options),
        }
    }

    pub(crate) fn of_status(status: &Status, options: &ConnectionOptions) -> Self {
        // A status with a source was made on this side, from a failure of the connection.
        match (status.source(), status.code()) {
            (Some(cause), _) => Self::of_transport(cause, options),
            (None, Code::Unauthenticated | Code::PermissionDenied) => Self::KeyRejected,
            (None, Code::NotFound) => Self::UnknownNamespace,
            (None, Code::DeadlineExceeded) => Self::Deadline,
            (None, code) => {
                Self::Other(format!("the server answered with the gRPC status {code:?}"))
            }
        }
    }

    /// Goes by the words of the causes, because h2 passes on a TLS error as text only.
    fn of_transport(error: &(dyn Error + 'static), options: &ConnectionOptions) -> Self {
        let causes: Vec<_> = std::iter::successors(Some(error), |&error| error.source()).collect();
        let text = format!("{causes:?}");
        let says = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        let hung_up = says(&[
            "BrokenPipe",
            "ConnectionReset",
            "Canceled",
            "ChannelClosed",
            "GoAway",
            "UnexpectedEof",
        ]);
        if says(&["ConnectionRefused"]) {
            Self::Refused
        } else if says(&["dns error"]) {
            Self::UnknownHost
        } else if says(&["InvalidContentType", "tls handshake eof"]) {
            Self::NotTls
        } else if says(&["NotValidForName"]) {
            Self::WrongName
        } else if says(&["UnknownIssuer", "InvalidCertificate(BadSignature"]) {
            Self::WrongCa
        } else if says(&["CertificateRequired", "BadCertificate", "UnknownCA", "DecryptError"]) {
            Self::ClientCertificateWanted
        } else if hung_up && options.tls.is_none() {
            Self::TlsWanted
        } else if hung_up && !says(&["ConnectError"]) {
            // TLS 1.3 refuses a client only after the handshake, and the alert can lose the race
            // with the close.
            Self::ClientCertificateWanted
        } else {
            Self::Other(causes.last().map(ToString::to_string).unwrap_or_default())
        }
    }
}
