use insta::assert_snapshot;
use serde_json::json;

use crate::Desk;

#[test]
fn import_and_audit() {
    assert_snapshot!(Desk::new().transcript(&[
        "prices import - --provider north --margin-bps 2500 < api.json",
        "prices import api.json --provider openai",
        "prices import api.json --provider openai --base-url https://u:p@api.example",
        "prices import api.json --provider south.ai",
        "prices import api.json --provider south.ai --base-url https://one.south.example/v1",
        "prices import api.json --provider north --model heron3",
        "prices import api.json --provider north --model heron-3 --merge --env-file sound.env",
        "prices audit api.json --env-file sound.env",
        "prices audit sound.env",
    ]));
}

#[test]
fn an_import_pastes_into_an_env_file_and_audits_clean() {
    let desk = Desk::new();
    for (boundary, minimum) in [("exclusive", 272_001), ("inclusive", 272_000)] {
        let registry = desk
            .run(&format!("prices import api.json --provider north --tier-boundary {boundary}"))
            .stdout;
        desk.write(
            "new.env",
            format!("NORTH_API_KEY=k\nOPENGENI_MODEL_PROVIDERS_JSON='{}'", registry.trim_end()),
        );
        assert_eq!(desk.findings("--env-file new.env"), [""; 0]);

        let heron = desk.json("models north/heron-3 --env-file new.env");
        assert_eq!(heron["label"], "Heron's $5 #1");
        assert_eq!(heron["pricing"]["inputTokenTiers"][0]["minimumInputTokens"], minimum);
        let audit = desk.json("prices audit api.json --env-file new.env");
        assert_eq!((&audit["compared"], &audit["differences"]), (&json!(3), &json!([])));
    }
}
