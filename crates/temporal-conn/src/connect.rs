use std::fmt;
use std::time::Duration;

use temporalio_client::tonic::IntoRequest;
use temporalio_client::{Client, ClientOptions, ClientTlsOptions, TlsOptions};
use temporalio_common::protos::temporal::api::workflowservice::v1::DescribeNamespaceRequest;

use crate::{ConnectError, ConnectionOptions, Temporal, Tls};

/// The client's own timeout covers TCP alone, and it waits for ever on a peer that stays silent.
pub(crate) const DEADLINE: Duration = Duration::from_secs(10);

/// A connection to one namespace.
#[derive(Clone)]
pub struct Connection {
    client: Client,
    options: ConnectionOptions,
}

/// What a server says of a namespace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Namespace {
    /// Its name.
    pub name: String,
    /// Its id.
    pub id: String,
    /// Such as `registered` or `deprecated`.
    pub state: String,
    /// How long closed workflows are kept.
    pub retention: Option<Duration>,
}

impl ConnectionOptions {
    /// Connects with the official client, or gives up after ten seconds. It needs a tokio runtime.
    /// The client calls itself `pid@hostname`.
    ///
    /// ```no_run
    /// # async fn start(settings: &opengeni_settings::Settings) -> Result<(), Box<dyn std::error::Error>> {
    /// let options = opengeni_temporal_conn::ConnectionOptions::from_settings(settings);
    /// let connection = settings
    ///     .startup_retry
    ///     .run(|| options.connect(), tokio::time::sleep, |failed| eprintln!("{}", failed.error))
    ///     .await?;
    /// let client = connection.client();
    /// # Ok(()) }
    /// ```
    pub async fn connect(&self) -> Result<Connection, ConnectError> {
        let api_key = self.tls.as_ref().and_then(|tls| tls.api_key.as_ref());
        if api_key.is_some_and(|key| !Temporal::can_send(key.expose())) {
            return Err(ConnectError::UnsendableKey);
        }
        let options = temporalio_client::ConnectionOptions::new(self.url()?)
            .identity(identity())
            .maybe_tls_options(self.tls.as_ref().map(tls_options))
            .maybe_api_key(api_key.map(|key| key.expose().clone()))
            // Balancing would put an IP address in the authority, and proxies route by name.
            .dns_load_balancing(None)
            .build();
        let connecting = Client::connect(options, ClientOptions::new(&self.namespace).build());
        let client = within_deadline(connecting)
            .await?
            .map_err(|error| ConnectError::of_connecting(&error, self))?;
        Ok(Connection { client, options: self.clone() })
    }
}

impl Connection {
    /// The official client. **Its `Debug` prints the API key**, and so does that of its connection.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Asks about the namespace, which also proves that the credentials are good for it.
    pub async fn describe_namespace(&self) -> Result<Namespace, ConnectError> {
        let namespace = self.options.namespace.clone();
        let request = DescribeNamespaceRequest { namespace, ..Default::default() }.into_request();
        let mut service = self.client.connection().workflow_service();
        let reply = within_deadline(service.describe_namespace(request)).await?;
        let reply =
            reply.map_err(|status| ConnectError::of_status(&status, &self.options))?.into_inner();

        let info = reply.namespace_info.unwrap_or_default();
        let state =
            info.state().as_str_name().trim_start_matches("NAMESPACE_STATE_").to_ascii_lowercase();
        let retention = reply
            .config
            .and_then(|config| config.workflow_execution_retention_ttl?.try_into().ok());
        Ok(Namespace { name: info.name, id: info.id, state, retention })
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection").field("options", &self.options).finish_non_exhaustive()
    }
}

/// What Temporal shows as the author of a call, in the TypeScript SDK's form.
fn identity() -> String {
    format!("{}@{}", std::process::id(), gethostname::gethostname().to_string_lossy())
}

async fn within_deadline<T>(call: impl Future<Output = T>) -> Result<T, ConnectError> {
    tokio::time::timeout(DEADLINE, call).await.map_err(|_| ConnectError::Deadline)
}

fn tls_options(tls: &Tls) -> TlsOptions {
    let identity = tls.identity.as_ref().map(|identity| {
        ClientTlsOptions::builder()
            .client_cert(identity.certificate.expose().to_vec())
            .client_private_key(identity.key.expose().to_vec())
            .build()
    });
    TlsOptions::builder()
        .maybe_server_root_ca_cert(tls.root_ca.as_ref().map(|ca| ca.expose().to_vec()))
        .maybe_domain(tls.server_name.clone())
        .maybe_client_tls_options(identity)
        .build()
}
