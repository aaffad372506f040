use std::num::NonZeroU64;
use std::time::Duration;

use opengeni_input::{Secret, UrlText, js, keywords};

use crate::declare::sections;
use crate::formats::{Millis, Url, Word};
use crate::patterns;

sections! {
    /// What this deployment is called, and where people reach it.
    pub struct Service {
        /// The name in logs and traces.
        OPENGENI_SERVICE_NAME => name: String {ANY} = "opengeni",
        /// The deployment's name. Exactly `local` or `test` relaxes the rules on secrets.
        OPENGENI_ENVIRONMENT => environment: String {ANY} = "local",
        /// The commit or build that is running.
        OPENGENI_DEPLOYMENT_REVISION | SOURCE_VERSION | GITHUB_SHA => revision: String {ANY} = "dev",
        /// The release, which official images set.
        OPENGENI_SERVER_VERSION => version: Option<String> {ANY},
        /// The address at which browsers reach the deployment.
        OPENGENI_PUBLIC_BASE_URL => public_base_url: Option<UrlText> as Option<Url> {PUBLIC_SITE},
        /// The web app's address, where it is not served from the public one.
        #[since(V0_18_0)]
        OPENGENI_WEB_BASE_URL => web_base_url: Option<UrlText> as Option<Url> {ORIGIN},
    }

    /// Where the API and the workers listen.
    pub struct Api {
        /// The address that the API binds.
        OPENGENI_API_HOST => host: String {HOST} = "0.0.0.0",
        /// The API's port.
        OPENGENI_API_PORT => port: u16 = "8000",
        /// The port of a worker's health checks and metrics.
        OPENGENI_WORKER_HTTP_PORT => worker_port: u16 = "8001",
        /// A JavaScript regular expression for the origins that may call the API from a browser.
        OPENGENI_CORS_ALLOW_ORIGIN_REGEX => cors_allow_origin_regex: String {ORIGIN_EXPRESSION} = r"^https?://(localhost|127\.0\.0\.1)(:\d+)?$",
    }

    /// The PostgreSQL database.
    pub struct Database {
        /// The connection URL.
        #[strands(DATABASE)]
        OPENGENI_DATABASE_URL => url: Secret {RUNTIME_URL} = "postgres://opengeni:opengeni@127.0.0.1:5432/opengeni",
        /// A schema of OpenGeni's own, for a database that it shares with a host application.
        #[strands(SCHEMA)]
        OPENGENI_DB_SCHEMA => schema: String [matching(patterns::SCHEMA_NAME)],
        /// How row-level security applies.
        OPENGENI_RLS_STRATEGY => rls_strategy: RlsStrategy as Word<RlsStrategy> = "force",
        /// The role that services must be connected as when that is forced.
        #[since(V0_18_0)]
        OPENGENI_RUNTIME_DATABASE_ROLE => runtime_role: String {ANY} = "opengeni_app",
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
        OPENGENI_OTEL_EXPORTER_OTLP_ENDPOINT | OTEL_EXPORTER_OTLP_ENDPOINT => otlp_endpoint: Option<UrlText> as Option<Url> {COLLECTOR},
        /// Headers for the collector, as `name=value` between commas.
        OPENGENI_OTEL_EXPORTER_OTLP_HEADERS | OTEL_EXPORTER_OTLP_HEADERS => otlp_headers: Secret {HEADERS},
    }

    /// How many turns a worker takes on, and when it sheds them.
    #[since(V0_18_0)]
    pub struct TurnWorker {
        /// What limits the turns that run at once.
        OPENGENI_TURN_WORKER_CONCURRENCY_MODE => concurrency_mode: ConcurrencyMode as Word<ConcurrencyMode> = "fixed",
        /// The most turns at once.
        OPENGENI_TURN_WORKER_MAX_CONCURRENT_TURNS => max_concurrent_turns: NonZeroU64 [range(1, 2_000)] = "16",
        /// The share of the processor at which it takes no more.
        OPENGENI_TURN_WORKER_TARGET_CPU_USAGE => target_cpu_usage: f64 [fraction_up_to(1.0)] = "0.8",
        /// The share of memory at which it takes no more.
        OPENGENI_TURN_WORKER_TARGET_MEMORY_USAGE => target_memory_usage: f64 [fraction_up_to(0.8)] = "0.75",
        /// The share of memory at which it hands its turns back and stops.
        OPENGENI_TURN_WORKER_EMERGENCY_MEMORY_USAGE => emergency_memory_usage: f64 [fraction(0.85, 0.95)] = "0.9",
        /// How often memory is measured.
        OPENGENI_TURN_WORKER_MEMORY_GUARD_INTERVAL_MS => memory_guard_interval: Duration as Millis [range(1_000, 60_000)] = "5000",
        /// How long memory must stay that high before the worker stops.
        OPENGENI_TURN_WORKER_MEMORY_GUARD_SUSTAIN_MS => memory_guard_sustain: Duration as Millis [range(5_000, 300_000)] = "30000",
    }

    /// What the web app reports about its use.
    #[since(V0_18_0)]
    pub struct Analytics {
        /// Whether it reports anything.
        OPENGENI_ANALYTICS_ENABLED => enabled: bool = "false",
        /// Whether a visitor must agree first.
        OPENGENI_ANALYTICS_CONSENT_REQUIRED => consent_required: bool = "true",
        /// The client id for Reo.
        OPENGENI_ANALYTICS_REO_CLIENT_ID => reo_client_id: Option<String> [matching(patterns::REO_CLIENT_ID)],
        /// The PostHog project's public key.
        OPENGENI_ANALYTICS_POSTHOG_PROJECT_KEY => posthog_project_key: Option<String> {POSTHOG_KEY} [length(256)],
        /// PostHog's address.
        OPENGENI_ANALYTICS_POSTHOG_HOST => posthog_host: Option<UrlText> as Option<Url> {BASE_URL} [length(2_048)],
        /// The measurement id for Google Analytics 4.
        OPENGENI_ANALYTICS_GA4_MEASUREMENT_ID => ga4_measurement_id: Option<String> [matching(patterns::GA4_MEASUREMENT_ID)],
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

    /// What limits the turns that a worker runs at once.
    pub enum ConcurrencyMode {
        /// A number.
        Fixed = "fixed",
        /// Its use of the processor and of memory, as well as that number.
        ResourceBased = "resource-based",
    }
}

impl Service {
    /// Whether this is a developer's machine or a test, where some secrets may be left out.
    pub fn is_local(&self) -> bool {
        matches!(self.environment.as_str(), "local" | "test")
    }

    /// The public address as a web origin, unless it has a login, path, query or fragment.
    pub fn public_origin(&self) -> Option<String> {
        let url = self.public_base_url.as_ref()?.parse()?;
        let extras = [Some(url.username()), url.password(), url.query(), url.fragment()];
        let is_origin = matches!(url.scheme(), "http" | "https")
            && url.path() == "/"
            && extras.into_iter().flatten().all(str::is_empty);
        is_origin.then(|| url.origin().ascii_serialization())
    }
}

impl Database {
    /// The `search_path` to connect with, or `None` for the server's default.
    pub fn search_path(&self) -> Option<String> {
        let schema = js::trim(&self.schema);
        (!schema.is_empty()).then(|| format!("{schema},opengeni_private,public"))
    }
}
