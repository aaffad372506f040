//! Operations on the settings.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use opengeni_config::settings::{
    self, GoogleDrive, Kind, McpServer, NatsLogin, Settings, StartupRetry, Variable, VoiceProvider,
};
use opengeni_config::temporal::ConnectionOptions;
use opengeni_config::{Config, Env};
use serde_json::{Value, json};

use super::{BAD_CALL, Failure, arg, reveal, text, texts};

pub(super) fn run(config: &Config, env: &Env, op: &str, args: &Value) -> Result<Value, Failure> {
    let settings = config.settings();
    Ok(match op {
        "settings" => {
            let value = |name: &str| {
                Some((name.to_owned(), setting(settings, env, Variable::named(name)?)))
            };
            arg::<Vec<&str>>(args, "variables")?
                .into_iter()
                .map(value)
                .collect::<Option<_>>()
                .ok_or(BAD_CALL)?
        }
        "reasoningEfforts" => json!(settings.models.efforts()),
        "temporal" => temporal(config.temporal()),
        "mcpServers" => settings.mcp_servers().iter().map(mcp_server).collect(),
        "entitlements" => json!(settings.entitlements()),
        "usageLimits" => json!(settings.billing.static_usage_limits),
        "oauthClients" => {
            let clients = settings.integrations.oauth_clients.iter();
            clients
                .map(|(issuer, it)| {
                    (
                        issuer.expose(),
                        reveal(it, [("clientSecret", text(it.client_secret.as_ref()))]),
                    )
                })
                .collect()
        }
        "encryptionKeyHex" => {
            json!(settings.access.encryption_key.as_ref().map(|key| hex::encode(key.expose())))
        }
        "dbSearchPath" => json!(settings.database.search_path()),
        "signingSecrets" => json!({
            "streamToken": text(settings.stream_token_secret().as_ref()),
            "enrollment": text(settings.enrollment_signing_secret().as_ref()),
            "relayToken": text(settings.relay_token_secret().as_ref()),
            "streamTokenDegraded": settings.is_desktop_stream_degraded(),
        }),
        "nats" => {
            let login = |login: &NatsLogin| json!({ "user": login.user, "password": login.password.expose() });
            let callout = settings.nats.callout().map(|it| {
                reveal(
                    &login(&it.login),
                    [
                        ("accountSeed", text(Some(&it.account_seed))),
                        ("accountName", json!(it.account_name)),
                    ],
                )
            });
            json!({ "callout": callout, "controlPlane": settings.nats.control_login().as_ref().map(login) })
        }
        "delegationSecret" => text(settings.delegation_secret().as_ref()),
        "socialOauthClients" => {
            let clients = settings.integrations.social_oauth_clients.iter();
            clients
                .map(|(network, it)| {
                    (
                        network.as_str(),
                        reveal(it, [("clientSecret", text(it.client_secret.as_ref()))]),
                    )
                })
                .collect()
        }
        "callbackUrls" => json!({
            "origin": settings.service.public_origin(),
            "googleDrive": settings.service.google_drive_callback_url(),
            "personalGitHub": settings.service.personal_github_callback_url(),
        }),
        "googleDrive" => google_drive(&settings.google_drive),
        "voiceInput" => {
            let providers = settings.voice_providers();
            json!({
                "providers": providers.iter().map(voice_provider).collect::<Value>(),
                "deploymentConfigured": providers.iter().any(|it| !it.is_subscription()),
            })
        }
        "retry" => retry(&settings.startup_retry, arg(args, "failures")?),
        _ => return Err(Failure("unknown-op")),
    })
}

fn setting(settings: &Settings, env: &Env, variable: &Variable) -> Value {
    match settings.get(variable.name) {
        _ if variable.name == settings::names::OPENGENI_MCP_SERVERS => {
            settings.mcp_servers().iter().map(mcp_server).collect()
        }
        value if variable.name.ends_with("_FIRST_PARTY_MCP_TOOLS") => json!(value),
        // The reference keeps these as unparsed text.
        _ if matches!(variable.kind, Kind::List | Kind::Json) => {
            json!(variable.find(env).map_or(variable.default(settings.release), |it| it.1))
        }
        Some(settings::Value::Secret(secret)) => json!(secret.expose()),
        Some(settings::Value::Url(url)) => json!(url.expose()),
        value => json!(value),
    }
}

fn mcp_server(server: &McpServer) -> Value {
    let headers = server.headers.iter().flatten().map(|(name, value)| (name.as_str(), value));
    reveal(server, [("url", json!(server.url.expose())), ("headers", texts(headers))])
}

fn google_drive(drive: &GoogleDrive) -> Value {
    json!({
        "limits": {
            "maxItems": drive.sync_max_items,
            "maxBytes": drive.sync_max_bytes,
            "maxFileBytes": drive.sync_max_file_bytes,
            "maxProviderRequests": drive.sync_max_requests,
            "maxElapsedSeconds": drive.sync_max_elapsed.as_secs(),
            "maxConcurrency": GoogleDrive::SYNC_CONCURRENCY,
            "maxFailureDetails": drive.sync_max_failure_details,
        },
        "retry": {
            "requestTimeoutMs": drive.request_timeout.as_millis(),
            "attempts": drive.retry_attempts,
            "initialDelayMs": drive.retry_initial_delay.as_millis(),
            "maxDelayMs": drive.retry_max_delay.as_millis(),
            "budgetMs": drive.retry_budget.as_millis(),
        },
    })
}

fn voice_provider(provider: &VoiceProvider) -> Value {
    let details = match provider {
        VoiceProvider::OpenAi { api_key, base_url, model } => {
            json!({ "apiKey": api_key.expose(), "baseUrl": base_url.expose(), "model": model })
        }
        VoiceProvider::Azure { endpoint, deployment, api_version, api_key, ad_token } => json!({
            "endpoint": endpoint.expose(),
            "deployment": deployment,
            "apiVersion": api_version,
            "apiKey": text(api_key.as_ref()),
            "adToken": text(ad_token.as_ref()),
        }),
        VoiceProvider::Codex | VoiceProvider::SuperGrok => json!({ "experimental": true }),
    };
    reveal(&details, [("id", json!(provider.id())), ("kind", json!(provider.id()))])
}

fn temporal(options: &ConnectionOptions) -> Value {
    let tls = options.tls.clone().unwrap_or_default();
    let hex =
        |file: Option<&settings::TlsMaterial>| json!(file.map(|file| hex::encode(file.expose())));
    let optional = [
        ("apiKey", text(tls.api_key.as_ref())),
        ("serverName", json!(tls.server_name)),
        ("rootCaHex", hex(tls.root_ca.as_ref())),
        ("clientCertificateHex", hex(tls.identity.as_ref().map(|identity| &identity.certificate))),
        ("clientKeyHex", hex(tls.identity.as_ref().map(|identity| &identity.key))),
    ];
    reveal(&json!({ "address": options.address.expose(), "tls": options.tls.is_some() }), optional)
}

fn retry(retry: &StartupRetry, failures: u64) -> Value {
    let (mut tries, mut delays) = (0, Vec::new());
    let attempt = || {
        tries += 1;
        std::future::ready(if tries <= failures { Err(()) } else { Ok(()) })
    };
    // Nothing here waits, so one poll runs it to its end.
    let outcome =
        pin!(retry.run(attempt, |_| async {}, |failed| delays.push(failed.delay.as_millis())))
            .poll(&mut Context::from_waker(Waker::noop()));
    json!({ "succeeded": outcome == Poll::Ready(Ok(())), "tries": tries, "delaysMs": delays })
}
