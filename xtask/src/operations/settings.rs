//! Operations on the settings.

use std::collections::BTreeMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use opengeni_config::contracts::RepositorySelection;
use opengeni_config::settings::{
    self, Kind, McpServer, NatsLogin, Sandbox, Settings, StartupRetry, Variable, WorkspaceId,
};
use opengeni_config::temporal::ConnectionOptions;
use opengeni_config::{Config, Env};
use serde_json::{Value, json};

use super::{BAD_CALL, Failure, arg, filled, reveal, text, texts};

pub(super) fn run(config: &Config, env: &Env, op: &str, args: &Value) -> Result<Value, Failure> {
    let settings = config.settings();
    let workspace = || filled(args, "workspaceId").map(str::parse::<WorkspaceId>).transpose();
    let variables = |key| {
        arg::<Option<BTreeMap<String, String>>>(args, key)
            .map(|map| map.into_iter().flatten().collect())
    };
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
        "mcpUrl" => json!(
            workspace()?
                .map_or_else(|| settings.mcp_base_url(), |id| settings.mcp_workspace_url(&id))
                .expose()
        ),
        "sandbox" => json!({
            "variableNames": settings.sandbox.variable_names(),
            "passedThrough": exposed(settings.passed_to_sandboxes()),
            "hooks": settings.sandbox.hooks(),
            "exposedPorts": settings.docker.exposed_ports,
            "modalIdleTimeoutSeconds": settings.modal.effective_idle_timeout().as_secs(),
            "gitIdentity": exposed(&settings.git.environment()),
        }),
        "sandboxEnvironment" => exposed(
            &settings
                .sandbox_environment(&variables("workspaceEnvironment")?, workspace()?.as_ref()),
        ),
        "requiredSandboxVariables" => json!(Sandbox::required_variables(arg(args, "backend")?)),
        "gitAuthPointers" => {
            let mut environment = variables("environment")?;
            settings::add_git_auth_pointers(&mut environment, arg(args, "identity")?);
            exposed(&environment)
        }
        "repositorySelection" => {
            let selection = RepositorySelection::of(&arg::<Vec<_>>(args, "resources")?);
            json!({ "github": selection.github_app, "gitCredential": selection.git_credential })
        }
        "entitlements" => json!(settings.entitlements()),
        "usageLimits" => json!(settings.billing.static_usage_limits),
        "oauthClients" => {
            let clients = settings.integrations.oauth_clients.iter();
            clients
                .map(|(issuer, it)| {
                    (issuer, reveal(it, [("clientSecret", text(it.client_secret.as_ref()))]))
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
        "retry" => retry(&settings.startup_retry, arg(args, "failures")?),
        _ => return Err(Failure("unknown-op")),
    })
}

fn setting(settings: &Settings, env: &Env, variable: &Variable) -> Value {
    match settings.get(variable.name) {
        _ if variable.name == settings::names::OPENGENI_MCP_SERVERS => {
            settings.mcp_servers().iter().map(mcp_server).collect()
        }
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

fn exposed(env: &Env) -> Value {
    env.iter().collect()
}
