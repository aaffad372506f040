use std::num::NonZeroU64;
use std::time::Duration;

use opengeni_input::{Secret, UrlText, js, keywords};

use crate::declare::sections;
use crate::formats::{Millis, SchemaName, Url, Word};

sections! {
    /// What this deployment is called, and where people reach it.
    pub struct Service {
        /// The name in logs and traces.
        OPENGENI_SERVICE_NAME => name: String = "opengeni",
        /// The deployment's name. Exactly `local` or `test` relaxes the rules on secrets.
        OPENGENI_ENVIRONMENT => environment: String = "local",
        /// The commit or build that is running.
        OPENGENI_DEPLOYMENT_REVISION | SOURCE_VERSION | GITHUB_SHA => revision: String = "dev",
        /// The release, which official images set.
        OPENGENI_SERVER_VERSION => version: Option<String>,
        /// The address at which browsers reach the deployment.
        OPENGENI_PUBLIC_BASE_URL => public_base_url: Option<UrlText> as Option<Url>,
    }

    /// Where the API and the workers listen.
    pub struct Api {
        /// The address that the API binds.
        OPENGENI_API_HOST => host: String = "0.0.0.0",
        /// The API's port.
        OPENGENI_API_PORT => port: u16 = "8000",
        /// The port of a worker's health checks and metrics.
        OPENGENI_WORKER_HTTP_PORT => worker_port: u16 = "8001",
        /// A JavaScript regular expression for the origins that may call the API from a browser.
        OPENGENI_CORS_ALLOW_ORIGIN_REGEX => cors_allow_origin_regex: String = r"^https?://(localhost|127\.0\.0\.1)(:\d+)?$",
    }

    /// The PostgreSQL database.
    pub struct Database {
        /// The connection URL.
        OPENGENI_DATABASE_URL => url: Secret = "postgres://opengeni:opengeni@127.0.0.1:5432/opengeni",
        /// A schema of OpenGeni's own, for a database that it shares with a host application.
        OPENGENI_DB_SCHEMA => schema: String as SchemaName,
        /// How row-level security applies.
        OPENGENI_RLS_STRATEGY => rls_strategy: RlsStrategy as Word<RlsStrategy> = "force",
    }

    /// How long a starting service waits for what it depends on.
    pub struct StartupRetry {
        /// How many times to try.
        OPENGENI_STARTUP_DEPENDENCY_RETRY_ATTEMPTS => attempts: NonZeroU64 = "30",
        /// The first wait. Each later one doubles.
        OPENGENI_STARTUP_DEPENDENCY_RETRY_INITIAL_DELAY_MS => initial_delay: Duration as Millis = "1000",
        /// The longest wait, unless the first is longer.
        OPENGENI_STARTUP_DEPENDENCY_RETRY_MAX_DELAY_MS => max_delay: Duration as Millis = "5000",
    }

    /// Logs, metrics and traces.
    pub struct Observability {
        /// Whether logs are JSON.
        OPENGENI_OBSERVABILITY_STRUCTURED_LOGS => structured_logs: bool = "false",
        /// Whether Prometheus metrics are served.
        OPENGENI_OBSERVABILITY_METRICS_ENABLED => metrics_enabled: bool = "true",
        /// The OpenTelemetry collector that receives traces.
        OPENGENI_OTEL_EXPORTER_OTLP_ENDPOINT | OTEL_EXPORTER_OTLP_ENDPOINT => otlp_endpoint: Option<UrlText> as Option<Url>,
        /// Headers for the collector, as `name=value` between commas.
        OPENGENI_OTEL_EXPORTER_OTLP_HEADERS | OTEL_EXPORTER_OTLP_HEADERS => otlp_headers: Secret,
    }
}

keywords! {
    /// How PostgreSQL's row-level security applies.
    pub enum RlsStrategy {
        /// Services connect as a role that cannot bypass it.
        Force = "force",
        /// Services connect as the owner, inside a host application.
        Scoped = "scoped",
    }
}

impl Service {
    /// Whether this is a developer's machine or a test, where some secrets may be left out.
    pub fn is_local(&self) -> bool {
        matches!(self.environment.as_str(), "local" | "test")
    }
}

impl Database {
    /// The `search_path` to connect with, or `None` for the server's default.
    pub fn search_path(&self) -> Option<String> {
        let schema = js::trim(&self.schema);
        (!schema.is_empty()).then(|| format!("{schema},opengeni_private,public"))
    }
}
