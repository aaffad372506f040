//! One fault gives one finding, whose hint names the fix.

use opengeni_config::settings::Leases;
use opengeni_config::{Config, Diagnostic, Env, Report, Role};

const LATER: &str = "CONFIG_RELEASE=0.18.0";
const KEY: &str = "4f1c9a7e2b8d40368c5e1f7a9b3d2e60";

/// Assignments are written without `OPENGENI_`, unless they start with `$`.
fn env(assignments: &[&str]) -> Env {
    let pairs = assignments.iter().filter_map(|assignment| assignment.split_once('='));
    let name = |name: &str| {
        name.strip_prefix('$').map_or_else(|| format!("OPENGENI_{name}"), str::to_owned)
    };
    pairs.map(|(short, value)| (name(short), value)).collect()
}

fn findings(assignments: &[&str]) -> Vec<Diagnostic> {
    let mut report = Report::default();
    Config::read(&env(assignments), &mut report);
    report.diagnostics().to_vec()
}

#[track_caller]
fn assert_only(assignments: &[&str], code: &str, hint: &str) {
    let found = findings(assignments);
    assert!(
        matches!(&found[..], [only] if only.code().name == code && only.hint().contains(hint)),
        "{assignments:?}: {found:#?}"
    );
}

#[track_caller]
fn assert_silent(assignments: &[&str]) {
    assert_eq!(findings(assignments), [], "{assignments:?}");
}

#[test]
fn a_refused_value_gets_its_own_correction() {
    for (assignment, hint) in [
        ("SANDBOX_BACKEND=Modal", "did you mean `modal`?"),
        ("SANDBOX_BACKEND=docker ", "remove the whitespace"),
        ("AUTH_REQUIRED=\"true\"", "remove the quotes"),
        ("API_PORT=8000 # web", "move the comment"),
        ("API_PORT=<nil>", "a template printed it"),
        ("API_PORT=eighty", "OPENGENI_API_PORT=8000"),
        ("API_PORT=80OPENGENI_AUTH_REQUIRED=true", "new line for OPENGENI_AUTH_REQUIRED"),
        ("OPENAI_ALLOWED_REASONING_EFFORTS=low,meduim", "did you mean `medium`?"),
        ("ALLOWED_FIRST_PARTY_MCP_TOOLS=goal_sett", "did you mean `goal_set`?"),
        ("ALLOWED_FIRST_PARTY_MCP_TOOLS=goal_set,", "the comma too many"),
        ("SLACK_COMMAND=opengeni", "OPENGENI_SLACK_COMMAND=/opengeni"),
    ] {
        assert_only(&[LATER, assignment], "invalid-value", hint);
    }
}

#[test]
fn what_belongs_to_the_other_release_says_how_to_choose_it() {
    for (assignment, code) in [
        ("OPENAI_ALLOWED_REASONING_EFFORTS=low,max", "other-release"),
        ("SANDBOX_BACKEND=opensandbox", "other-release"),
        ("SANDBOX_SELFHOSTED_EXEC_TIMEOUT_MS=0", "other-release"),
        ("SLACK_COMMAND=/geni", "later-variable"),
        ("ARTIFACT_OUTBOX_ENABLED=true", "later-variable"),
    ] {
        assert_only(&[assignment], code, "OPENGENI_CONFIG_RELEASE=0.18.0");
        assert_only(&["CONFIG_RELEASE=0.18", assignment], "invalid-value", "RELEASE=0.6.9");
    }
    let earlier = "OPENGENI_CONFIG_RELEASE=0.6.9";
    assert_only(&[LATER, "TOOLSPACE_ENABLED=true"], "removed-variable", earlier);
    assert_only(&[LATER, "MODAL_TIMEOUT_SECONDS=90000"], "other-release", earlier);
}

#[test]
fn a_rule_tells_what_it_wants_from_what_brings_it_into_play() {
    let modal = [LATER, "SANDBOX_BACKEND=modal", "MODAL_TOKEN_ID=i", "MODAL_TOKEN_SECRET=s"];
    let found = findings(&[&modal[..], &["SANDBOX_ROTATION_LEAD_MS=86400000"]].concat());
    let [error] = &found[..] else { panic!("{found:?}") };
    let (lead, life) = ("OPENGENI_SANDBOX_ROTATION_LEAD_MS", "OPENGENI_MODAL_TIMEOUT_SECONDS");
    assert!(error.variables_in(Role::Wanted).eq([lead, life]));
    assert!(error.variables_in(Role::Given).eq(["OPENGENI_SANDBOX_BACKEND"]));
    assert_eq!(error.hint(), format!("lower {lead}, or raise {life}"));
}

#[test]
fn every_faulty_entry_of_a_tool_list_is_found() {
    let found = findings(&[LATER, "ALLOWED_FIRST_PARTY_MCP_TOOLS=goal_set,goal_set,nope"]);
    assert_eq!(found.iter().map(Diagnostic::path).collect::<Vec<_>>(), ["/1", "/2"]);
}

#[test]
fn leases_that_load_alone_still_follow_the_modal_timeout() {
    let variables = [LATER, "SANDBOX_BACKEND=modal", "MODAL_TIMEOUT_SECONDS=601"];
    let leases = Leases::load(&env(&variables)).unwrap();
    assert_eq!([leases.idle_grace, leases.rotation_lead].map(|it| it.as_millis()), [300_500; 2]);
}

#[test]
fn a_swallowed_assignment_is_found_in_any_variable() {
    for assignment in [
        "DOCKER_NETWORK=netOPENGENI_ACCESS_KEY=k",
        "DOCKER_NETWORK=OPENGENI_ACCESS_KEY=k",
        "DOCKER_NETWORK=netNORTH_API_KEY=k",
        "DOCKER_NETWORK=net\nexport TOKEN=k",
        "ENVIRONMENT=prod NORTH_API_KEY=k",
        "TEMPORAL_HOST=temporal:7233OPENGENI_AUTH_REQUIRED=true",
        "WEB_PORT=3000OPENGENI_AUTH_REQUIRED=true",
        "$EDITOR=viOPENGENI_AUTH_REQUIRED=true",
    ] {
        assert_only(&[assignment], "swallowed-assignment", "start a new line");
    }
    assert_silent(&[
        "OTEL_EXPORTER_OTLP_HEADERS=X_API_KEY=a, X_TEAM_ID=b",
        "MCP_URL=https://mcp.example/mcp?API_KEY=a&TEAM_ID=b",
        "OPENAI_API_KEY=aGVsbG8_QUJDREVG==",
        "AGENT_INSTRUCTIONS_TEMPLATE=Run it with OPENGENI_API_PORT=9000 and LOG_LEVEL=debug.",
        "API_PORT=9000",
        "$SUDO_COMMAND=env OPENGENI_API_PORT=9000 worker",
    ]);
}

#[test]
fn a_variable_that_a_faulty_list_names_is_still_in_use() {
    let registry = r#"MODEL_PROVIDERS_JSON=[{"apiKeyEnv":"OPENGENI_NORTH_KEY",}]"#;
    assert_only(&[registry, "NORTH_KEY=k"], "invalid-json", "");
    assert_only(&["SANDBOX_ENV_ALLOWLIST=OPENGENI_ZONE;HOME", "ZONE=eu"], "invalid-value", "");
}

#[test]
fn an_address_with_the_wrong_path_draws_a_warning() {
    let on_azure = |assignments: &[&'static str]| {
        [&["OPENAI_PROVIDER=azure", "AZURE_OPENAI_API_KEY=k"], assignments].concat()
    };
    let by_endpoint =
        |url| on_azure(&[url, "AZURE_OPENAI_DEPLOYMENT=d", "AZURE_OPENAI_API_VERSION=v"]);
    for (assignments, hint) in [
        (vec!["$OPENAI_BASE_URL=https://api.openai.com/"], "/v1"),
        (vec![LATER, "MCP_URL=https://mcp.example/{workspaceId}"], "/mcp"),
        (on_azure(&["AZURE_OPENAI_BASE_URL=https://n.openai.azure.com"]), "/openai/v1"),
        (
            on_azure(&["AZURE_OPENAI_BASE_URL=https://n.openai.azure.com/openai/deployments/d"]),
            "set it",
        ),
        (
            by_endpoint("AZURE_OPENAI_ENDPOINT=https://n.openai.azure.com/openai/v1"),
            "address alone",
        ),
    ] {
        assert_only(&assignments, "wrong-api-path", hint);
    }
    assert_silent(&[
        "OPENAI_BASE_URL=https://proxy.example",
        "MCP_URL=https://m.example/{workspaceId}",
    ]);
    assert_silent(&on_azure(&["AZURE_OPENAI_BASE_URL=https://n.openai.azure.com/openai/v1/"]));
    assert_silent(&by_endpoint("AZURE_OPENAI_ENDPOINT=https://gateway.example/north"));
}

#[test]
fn a_placeholder_matters_only_where_it_is_deployed() {
    let keys = [format!("ACCESS_KEY={KEY}"), format!("OPENAI_API_KEY={KEY}")];
    let deployed = [
        "ENVIRONMENT=production",
        "AUTH_REQUIRED=1",
        "DATABASE_URL=postgres://db.example/a",
        &keys[0],
        &keys[1],
    ];
    assert_silent(&deployed);
    for text in [
        "your-key",
        "sk-your-key",
        "CHANGE_ME",
        "changeme",
        "replace-with-a-key",
        "<key>",
        "sk-...",
        "xxxx",
    ] {
        let assignment = format!("ACCESS_KEY={text}");
        assert_only(
            &[&deployed[..], &[&assignment]].concat(),
            "placeholder-secret",
            "openssl rand",
        );
        assert_silent(&[&assignment]);
    }
    assert_only(&["GITHUB_APP_ID=<nil>"], "unfilled-value", "template");
}

#[test]
fn a_public_address_needs_auth_whatever_the_environment_is_called() {
    for host in ["agents.example", "203.0.113.7", "[2001:db8::1]"] {
        assert_only(&[&format!("PUBLIC_BASE_URL=https://{host}")], "open-access", "AUTH_REQUIRED");
    }
    for host in ["localhost:3000", "127.0.0.1", "[::1]", "192.168.1.4", "opengeni", "geni.local"] {
        assert_silent(&[&format!("PUBLIC_BASE_URL=http://{host}")]);
    }
}
