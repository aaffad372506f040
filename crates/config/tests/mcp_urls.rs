//! The URL of each MCP server for the workspace `w1`, as each release's worker computed it.

use std::collections::BTreeMap;

use opengeni_config::Settings;

#[derive(serde::Deserialize)]
struct Case {
    env: BTreeMap<String, String>,
    urls: Vec<String>,
}

#[test]
fn a_server_is_called_where_the_worker_calls_it() {
    let cases = std::fs::read_to_string("../../fixtures/mcp-server-urls.jsonl").unwrap();
    assert_eq!(cases.lines().count(), 14);
    for line in cases.lines() {
        let Case { env, urls } = serde_json::from_str(line).unwrap();
        let settings = Settings::load(&env.into_iter().collect()).unwrap();
        let url =
            |server| settings.mcp_server_url(server, &"w1".parse().unwrap()).expose().to_owned();
        assert_eq!(settings.mcp_servers().iter().map(url).collect::<Vec<_>>(), urls, "{line}");
    }
}
