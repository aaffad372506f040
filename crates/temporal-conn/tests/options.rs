//! The options as a service gets them from this crate alone.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_temporal_conn::{ConnectionOptions, Env};

fn url(address: &str) -> Option<String> {
    let env = Env::from_iter([("OPENGENI_TEMPORAL_HOST", address)]);
    let options = ConnectionOptions::load(&env).unwrap();
    assert_eq!(options.warnings().is_empty(), options.url().is_ok(), "{address}");
    options.url().ok().map(String::from)
}

#[test]
fn an_address_without_a_port_gets_temporals() {
    assert_eq!(url("temporal").as_deref(), Some("http://temporal:7233/"));
    assert_eq!(url("[::1]").as_deref(), Some("http://[::1]:7233/"));
    assert_eq!(url("[::1]:9").as_deref(), Some("http://[::1]:9/"));
    assert_eq!(url("temporal:80").as_deref(), Some("http://temporal/"));
}

#[test]
fn anything_but_a_host_and_port_is_refused() {
    let with_more = ["https://a:1", "https://a", "a:1/b", "a/b", "u@a:1", "u:p@a"];
    for address in with_more.into_iter().chain(["::1", "a:", ":1", "a:0", "a:65536"]) {
        assert_eq!(url(address), None, "{address}");
    }
}

#[test]
fn only_what_is_about_temporal_is_reported() {
    let mut env = Env::from_iter([
        ("OPENGENI_API_PORT", "none"),
        ("OPENGENI_AUTH_REQUIERD", "true"),
        ("OPENGENI_ENVIRONMENT", "production"),
        ("OPENGENI_TEMPORAL_API_KEY", "your-key"),
        ("OPENGENI_TEMPORL_NAMESPACE", "agents"),
    ]);
    let options = ConnectionOptions::load(&env).unwrap();
    let codes: Vec<_> = options.warnings().iter().map(|it| it.code().name).collect();
    assert_eq!(codes, ["placeholder-secret", "unknown-variable"]);

    env.set("OPENGENI_TEMPORAL_TLS_ENABLED", "perhaps");
    assert_eq!(ConnectionOptions::load(&env).unwrap_err().errors().count(), 1);
}
