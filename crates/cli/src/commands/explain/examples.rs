//! A value that loads, for each variable that holds JSON.

use opengeni_config::settings::names::*;

/// Laid out for 80 columns. None has a `'` or a `$`, so each can stand in single quotes.
pub(super) fn of(variable: &str) -> Option<&'static str> {
    Some(match variable {
        OPENGENI_MODEL_PROVIDERS_JSON => {
            r#"[{
  "id": "north",
  "baseUrl": "https://llm.north.example/v1",
  "apiKeyEnv": "NORTH_API_KEY",
  "models": [{
    "id": "north/heron",
    "upstreamModelId": "heron-3",
    "contextWindowTokens": 400000,
    "pricing": {
      "inputMicrosPerMillionTokens": 2000000,
      "cachedInputMicrosPerMillionTokens": 200000,
      "outputMicrosPerMillionTokens": 6000000,
      "marginBps": 2500
    }
  }]
}]"#
        }
        OPENGENI_MODEL_PRICING_JSON => {
            r#"{
  "gpt-next": {
    "inputMicrosPerMillionTokens": 5000000,
    "cachedInputMicrosPerMillionTokens": 500000,
    "outputMicrosPerMillionTokens": 30000000,
    "marginBps": 2500
  }
}"#
        }
        OPENGENI_MCP_SERVERS => {
            r#"[{
  "id": "wiki",
  "url": "https://wiki.example/mcp",
  "allowedTools": ["search", "read_page"],
  "requireApproval": true
}]"#
        }
        OPENGENI_INTEGRATIONS_OAUTH_CLIENTS_JSON => {
            r#"{
  "https://login.example": {"clientId": "agents", "clientSecret": "SECRET"}
}"#
        }
        OPENGENI_SOCIAL_OAUTH_CLIENTS_JSON => {
            r#"{
  "reddit": {"clientId": "agents", "clientSecret": "SECRET"}
}"#
        }
        OPENGENI_SANDBOX_WARM_RATE_MICROS_PER_SECOND_JSON => r#"{"modal": 40}"#,
        OPENGENI_STATIC_ENTITLEMENTS_JSON => r#"{"schedules": true, "seats": 25}"#,
        OPENGENI_STATIC_USAGE_LIMITS_JSON => {
            r#"{
  "maxWorkspacesPerAccount": 5,
  "maxApiKeysPerWorkspace": 20
}"#
        }
        OPENGENI_OBJECT_STORAGE_GCS_CREDENTIALS_JSON => {
            r#"{
  "type": "service_account",
  "client_email": "files@PROJECT.iam.gserviceaccount.com",
  "private_key": "KEY"
}"#
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use opengeni_config::Release;
    use opengeni_config::input::Keyword;
    use opengeni_config::settings::{Kind, Variable};
    use opengeni_deploy::{Deployment, Input, Inputs, Source};

    #[test]
    fn every_json_variable_has_an_example_that_draws_no_finding() {
        for &release in Release::ALL {
            for Variable { name, .. } in Variable::all_in(release)
                .filter(|it| it.kind == Kind::Json || it.name.ends_with("_JSON"))
            {
                let beside = if name.contains("_GCS_") {
                    "OPENGENI_OBJECT_STORAGE_BACKEND=gcs"
                } else {
                    "NORTH_API_KEY=k"
                };
                let text = format!("{beside}\n{name}='{}'", super::of(name).expect(name));
                let mut inputs = Inputs::of([Input::EnvFile(Source::new(".env", text))]);
                inputs.release = Some(release);
                let deployment = Deployment::load(&inputs).unwrap();
                assert!(deployment.findings().is_empty(), "{:?}", deployment.findings());
            }
        }
    }
}
