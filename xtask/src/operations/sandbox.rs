//! Operations on sandboxes, and on the addresses and tools that they are given.

use std::collections::BTreeMap;
use std::time::Duration;

use opengeni_config::Env;
use opengeni_config::contracts::RepositorySelection;
use opengeni_config::settings::{self, FirstPartyTool, Sandbox, Settings, WorkspaceId};
use serde_json::{Value, json};

use super::{BAD_CALL, Failure, arg, filled};

pub(super) fn run(settings: &Settings, op: &str, args: &Value) -> Result<Option<Value>, Failure> {
    let workspace = || filled(args, "workspaceId").map(str::parse::<WorkspaceId>).transpose();
    let variables = |key| {
        arg::<Option<BTreeMap<String, String>>>(args, key)
            .map(|map| map.into_iter().flatten().collect())
    };
    Ok(Some(match op {
        "mcpUrl" => json!(
            workspace()?
                .map_or_else(|| settings.mcp_base_url(), |id| settings.mcp_workspace_url(&id))
                .expose()
        ),
        "mcpServerUrls" => {
            let id = workspace()?.ok_or(BAD_CALL)?;
            let url = |server| json!(settings.mcp_server_url(server, &id).expose());
            settings.mcp_servers().iter().map(url).collect()
        }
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
                .sandbox_environment(&variables("workspaceEnvironment")?, workspace()?.as_ref())?,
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
        "mcpInternalUrl" => {
            let of_one = workspace()?.map(|id| settings.mcp_internal_workspace_url(&id));
            json!(of_one.unwrap_or_else(|| settings.mcp_internal_base_url()).expose())
        }
        "codemodeUrl" => json!(settings.codemode_url(&workspace()?.ok_or(BAD_CALL)?)?.expose()),
        "firstPartyTools" => {
            let tools = settings.mcp.first_party_tools();
            let chosen: Option<Vec<FirstPartyTool>> = arg(args, "selected")?;
            let session = tools.for_session(chosen.as_deref());
            json!({ "default": tools.default, "allowed": tools.allowed, "session": session })
        }
        "sandboxLifecycle" => {
            let backend = arg::<Option<_>>(args, "backend")?.unwrap_or(settings.sandbox.backend);
            let lifetime = settings.sandbox_lifetime(backend);
            let millis = |duration: Option<Duration>| duration.map(|it| it.as_millis());
            json!({
                "hardLifetimeMs": millis(lifetime.hard_limit),
                "renewableTtlSeconds": lifetime.renewable_ttl.map(|it| it.as_secs()),
                "providerIdleTimeoutMs": millis(lifetime.idle_timeout),
                "rotationLeadMs": millis(lifetime.rotation_lead),
                "captureTimeoutMs": settings.leases.capture_timeout().as_millis(),
                "transitionWaitMs": settings.leases.transition_wait().as_millis(),
            })
        }
        _ => return Ok(None),
    }))
}

fn exposed(env: &Env) -> Value {
    env.iter().collect()
}
