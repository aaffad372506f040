//! The Rust side of `operations` in `reference.ts`: each op's arguments in, its answer's shape out.

use std::collections::BTreeMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use opengeni_config::catalog::{Catalog, Provider};
use opengeni_config::contracts::{
    MalformedPolicy, ModelSource, RepositorySelection, TurnExecutionPolicyV1,
};
use opengeni_config::policy::{
    self, Audit, PolicyError, Request, TurnRow, WorkspacePolicy, metadata,
};
use opengeni_config::pricing::{CostError, MalformedUsage, Usage};
use opengeni_config::settings::{
    self, InvalidWorkspaceId, Kind, McpServer, NatsLogin, Sandbox, Settings, StartupRetry,
    Variable, WorkspaceId,
};
use opengeni_config::temporal::ConnectionOptions;
use opengeni_config::{Config, Env, Secret};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::case::Call;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Ok(Value),
    Error(&'static str),
}

/// The kind of an error, in the words of the case format.
struct Failure(&'static str);

/// The call cannot be put in Rust's types.
const BAD_CALL: Failure = Failure("bad-call");
const MALFORMED_POLICY: Failure = Failure("malformed-policy");

macro_rules! failures {
    ($($error:ty => $kind:expr,)+) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self($kind(error))
            }
        }
    )+};
}

failures! {
    CostError => |error| if error == CostError::Overflow { "overflow" } else { "missing-pricing" },
    InvalidWorkspaceId => |_| "invalid-workspace-id",
    MalformedPolicy => |_| MALFORMED_POLICY.0,
    MalformedUsage => |_| "malformed-usage",
    PolicyError => |error: PolicyError| error.code(),
    serde_json::Error => |_| BAD_CALL.0,
}

pub(crate) fn run(config: &Config, env: &Env, Call { op, args, .. }: &Call) -> Outcome {
    let answer = of_catalog(config, op, args)
        .transpose()
        .or_else(|| of_policy(config.catalog(), op, args).transpose())
        .unwrap_or_else(|| of_settings(config, env, op, args));
    answer.map_or_else(|failure| Outcome::Error(failure.0), Outcome::Ok)
}

fn of_catalog(config: &Config, op: &str, args: &Value) -> Result<Option<Value>, Failure> {
    let catalog =
        if args["codex"] == true { config.catalog().with_codex() } else { config.catalog() };
    Ok(Some(match op {
        "providers" => catalog.providers().map(provider).collect(),
        "models" => json!(catalog.models()),
        "definitionVersions" => {
            catalog.models().iter().map(|it| json!([it.id(), it.definition_version()])).collect()
        }
        "resolveModel" => {
            let id = arg(args, "id")?;
            json!({
                "canonicalId": catalog.canonical_id(id),
                "providerId": catalog.get(id).map(|model| model.provider().id()),
                "policyProviderId": catalog.routed_provider_id(id),
            })
        }
        "context" => match filled(args, "id") {
            Some(id) => json!(catalog.get(id).ok_or(BAD_CALL)?.context()),
            None => json!(catalog.default_context()),
        },
        "schedules" => {
            catalog.prices().iter().map(|(model, schedule)| (model, json!(schedule))).collect()
        }
        "selectPricing" => {
            let usage = Usage::from_value(&json!({ "inputTokens": args["inputTokens"] }))?;
            json!(
                catalog
                    .prices()
                    .get(arg(args, "model")?)
                    .ok_or(BAD_CALL)?
                    .rates_for(usage.total_tokens())
            )
        }
        "cost" => json!(
            catalog
                .prices()
                .cost(arg(args, "model")?, &Usage::from_value(&args["usage"])?)?
                .total()
        ),
        "warmRate" => json!(config.warm_rates().micros_per_second(arg(args, "backend")?)),
        _ => return Ok(None),
    }))
}

fn of_policy(catalog: &Catalog, op: &str, args: &Value) -> Result<Option<Value>, Failure> {
    let stored = || TurnExecutionPolicyV1::from_value(&args["policy"]);
    Ok(Some(match op {
        "resolvePolicy" => json!(resolve(catalog, args)?),
        "verifyPolicy" => {
            let policy = stored()?;
            let reasoning_effort =
                arg(args, "reasoningEffort").map_err(|_| PolicyError::TurnMismatch)?;
            let turn = policy::verify(
                catalog,
                &policy,
                TurnRow { model: arg(args, "modelId")?, reasoning_effort },
            )?;
            json!({ "providerId": turn.provider().id(), "modelId": turn.model().id() })
        }
        "readPolicy" => match metadata::read(&args["metadata"])? {
            Some(policy) => json!({ "kind": "valid", "policy": policy }),
            None => json!({ "kind": "absent" }),
        },
        "writePolicy" => {
            let mut written = arg::<Option<_>>(args, "metadata")?.unwrap_or_default();
            metadata::write(&mut written, &stored()?);
            written.into()
        }
        "auditPolicy" => json!(Audit::new(&stored()?, arg(args, "turnId")?)),
        "workspacePolicy" => {
            let policy = arg::<Option<WorkspacePolicy>>(args, "policy")?.unwrap_or_default();
            match policy.check(arg(args, "providerId")?, arg(args, "modelId")?) {
                Ok(()) => json!({ "allowed": true }),
                Err(reason) => json!({ "allowed": false, "reason": reason }),
            }
        }
        _ => return Ok(None),
    }))
}

fn of_settings(config: &Config, env: &Env, op: &str, args: &Value) -> Result<Value, Failure> {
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

fn arg<'a, T: Deserialize<'a>>(args: &'a Value, key: &str) -> serde_json::Result<T> {
    T::deserialize(&args[key])
}

/// A text argument, unless JavaScript would take it for false.
fn filled<'a>(args: &'a Value, key: &str) -> Option<&'a str> {
    args[key].as_str().filter(|text| !text.is_empty())
}

/// Rust's types cannot hold a malformed request, and the reference notices one last. So the nearest
/// well-formed request goes first.
fn resolve(catalog: &Catalog, args: &Value) -> Result<TurnExecutionPolicyV1, Failure> {
    let (model, requested) = (arg(args, "modelId")?, args["requestedModelId"].as_str());
    let model_source = requested.map_or(ModelSource::Session, ModelSource::Explicit);
    let (effort, source) = (arg(args, "reasoningEffort").ok(), arg(args, "reasoningSource").ok());
    let nearest = Request::explicit(
        model,
        opengeni_config::contracts::ReasoningEffort::Low,
        model_source.source(),
    );
    policy::resolve(catalog, Request { model_source, ..nearest })?;

    let model_source =
        arg(args, "modelSource").ok().and_then(|source| ModelSource::from_parts(source, requested));
    let (Some(model_source), Some(reasoning_effort), Some(reasoning_source)) =
        (model_source, effort, source)
    else {
        return Err(MALFORMED_POLICY);
    };
    Ok(policy::resolve(
        catalog,
        Request { model, model_source, reasoning_effort, reasoning_source },
    )?)
}

fn setting(settings: &Settings, env: &Env, variable: &Variable) -> Value {
    match settings.get(variable.name) {
        _ if variable.name == settings::names::OPENGENI_MCP_SERVERS => {
            settings.mcp_servers().iter().map(mcp_server).collect()
        }
        // The reference keeps these as unparsed text.
        _ if matches!(variable.kind, Kind::List | Kind::Json) => {
            json!(variable.find(env).map_or(variable.default, |it| it.1))
        }
        Some(settings::Value::Secret(secret)) => json!(secret.expose()),
        Some(settings::Value::Url(url)) => json!(url.expose()),
        value => json!(value),
    }
}

fn provider(provider: &Provider) -> Value {
    let secrets = [
        ("apiKey", text(provider.api_key())),
        ("baseUrl", json!(provider.base_url().map(settings::UrlText::expose))),
        ("defaultHeaders", texts(provider.headers())),
        ("defaultQuery", texts(provider.query())),
    ];
    reveal(provider, secrets)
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

/// `value` as JSON, with each of `parts` that is not null put in.
fn reveal<const N: usize>(value: &impl Serialize, parts: [(&str, Value); N]) -> Value {
    let mut value = json!(value);
    for (key, part) in parts.into_iter().filter(|(_, part)| !part.is_null()) {
        value[key] = part;
    }
    value
}

fn text(secret: Option<&Secret>) -> Value {
    json!(secret.map(Secret::expose))
}

fn texts<'a>(secrets: impl Iterator<Item = (&'a str, &'a Secret)>) -> Value {
    let texts: BTreeMap<_, _> = secrets.map(|(name, secret)| (name, secret.expose())).collect();
    json!((!texts.is_empty()).then_some(texts))
}

fn exposed(env: &Env) -> Value {
    env.iter().collect()
}
