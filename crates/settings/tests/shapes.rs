//! Values that load and then fail, beside look-alikes that work.
//!
//! The verdicts on the database, NATS, the stores, the GitHub key, headers, origins and expressions
//! are those of OpenGeni's pinned libraries under Bun 1.3.14, and of PostgreSQL 18.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_settings::{Env, Kind, Release, Settings, Variable};

type Pairs<'a> = &'a [(&'a str, &'a str)];

const LATER: (&str, &str) = ("CONFIG_RELEASE", "0.18.0");
const PUBLIC: (&str, &str) = ("PUBLIC_BASE_URL", "http://app.north.test");
const S3_KEY: Pairs<'_> =
    &[("OBJECT_STORAGE_ACCESS_KEY_ID", "a"), ("OBJECT_STORAGE_SECRET_ACCESS_KEY", "b")];
const DEPLOYED: Pairs<'_> = &[
    ("ENVIRONMENT", "production"),
    ("AUTH_REQUIRED", "true"),
    ("ACCESS_KEY", "0123456789abcdef"),
    ("DATABASE_URL", "postgres://db/app"),
];
const AZURE_STORE: (&str, &str) = ("OBJECT_STORAGE_BACKEND", "azure-blob");
const GCS_STORE: (&str, &str) = ("OBJECT_STORAGE_BACKEND", "gcs");

/// The variable that each warning asks to change. Names are written without `OPENGENI_`.
fn warned(pairs: Pairs<'_>) -> Vec<String> {
    let env: Env = pairs.iter().map(|(name, value)| (format!("OPENGENI_{name}"), value)).collect();
    let settings = Settings::load(&env).unwrap();
    settings.warnings().iter().map(|it| it.variables()[0].replacen("OPENGENI_", "", 1)).collect()
}

#[track_caller]
fn judge(beside: Pairs<'_>, name: &str, working: &[&str], failing: &[&str]) {
    for value in working {
        assert_eq!(warned(&[beside, &[(name, value)]].concat()), [""; 0], "{name}={value}");
    }
    for value in failing {
        assert_eq!(warned(&[beside, &[(name, value)]].concat()), [name], "{name}={value}");
    }
}

#[test]
fn every_text_or_url_has_a_shape_or_is_marked_as_taking_any() {
    for variable in Variable::all().filter(|it| matches!(it.kind, Kind::Text | Kind::Url)) {
        for takes in variable.releases().map(|release| variable.takes(release)) {
            let is_bare = ["text", "a URL with a scheme"]
                .iter()
                .any(|kind| takes == *kind || takes.starts_with(&format!("{kind} of at most")));
            assert!(!is_bare, "{} needs a shape, or `ANY`", variable.name);
        }
    }
}

#[test]
fn every_default_and_example_has_its_shape() {
    for variable in Variable::all() {
        let release = variable.releases().next_back().unwrap();
        let takes = variable.takes(release);
        let example = takes.split_once("such as `").and_then(|(_, rest)| rest.split('`').next());
        // The development database is reached as its owner, which 0.18.0 refuses.
        let default = Some(variable.default(release)).filter(|it| !it.starts_with("postgres://"));
        for text in example.into_iter().chain(default) {
            let env = [(Release::VARIABLE, release.as_str()), (variable.name, text)];
            let mut report = opengeni_settings::Report::default();
            let settings = Settings::read(&Env::from_iter(env), &mut report);
            let faults = settings.warnings().iter().filter(|it| !it.is_unmet());
            assert_eq!(faults.count(), 0, "{}={text}", variable.name);
        }
    }
}

#[test]
fn a_database_url_is_read_as_the_driver_reads_it() {
    let working = [
        "postgres://a:b@h:5/d",
        "postgresql://h/d",
        "POSTGRES://h/d",
        "postgres:///d",
        "postgres://a:b@c@h/d",
        "postgres://a:%40@h/d",
        "postgres://a:b c@h/d",
        "postgres://a:[b]@h/d",
        "postgres://a:b,c@h/d",
        "postgres://a:b@h1:1,h2:2/d",
        "postgres://h/d?application_name=a@b",
        "postgres://h/d?sslmode=require&connect_timeout=5&TimeZone=UTC&a.b=c&unset=",
        "postgres://h/d?options=-c%20search_path%3Da&target_session_attrs=read-write",
        " postgres://h/d\n",
    ];
    let refused = [
        "postgres://a:b/c?d@h:5432/app",
        "postgres://a:b#c@h/d",
        "postgres://a:b%zz@h/d",
        "postgres://a:100%@h/d",
        "postgres://a:%ff@h/d",
        "postgres://h:99999/d",
        "postgres://h:port/d",
        "postgres://a:b@/d?host=/var/run",
        "postgres://a:b@h h/d",
        "host=h user=u",
        "postgres://h/d?schema=public",
        "postgres://h/d?sslmode=require&channel_binding=require",
        "postgres://h/d?sslrootcert=/ca.pem",
        "postgres://h/d?target_session_attrs=any",
    ];
    let misread = [
        "postgres://a:12/c@h/app",
        "postgres://a:12#c@h/app",
        "postgres://a:12?c@h/app",
        "postgres://a:12/c=@h/app",
        "postgres://a:/b@h/d",
        "postgres://a:b@c/e@h/d",
        "postgres://a:b@c,d@h/d",
        "postgres://a:b@[::1]:5/d",
        "jdbc:postgresql://h/d",
        "db:5432",
    ];
    judge(&[], "DATABASE_URL", &working, &[&refused[..], &misread].concat());
    judge(&[], "MIGRATIONS_DATABASE_URL", &working, &refused);
}

#[test]
fn the_later_release_connects_as_its_runtime_role() {
    let owner = "postgres://opengeni@h/d";
    let working =
        ["postgres://opengeni_app@h/d", "postgres://opengeni_app.tenant@h", "postgres://h"];
    judge(&[LATER], "DATABASE_URL", &working, &[owner, "postgres://opengeni_app2@h/d"]);
    judge(&[LATER, ("RLS_STRATEGY", "scoped")], "DATABASE_URL", &[owner], &[]);
    judge(&[LATER, ("RUNTIME_DATABASE_ROLE", "opengeni")], "DATABASE_URL", &[owner], &[]);
}

#[test]
fn nats_is_one_server_without_a_login() {
    let working = ["bus", "bus:4222", "tls://bus:4222", "::1", "[::1]:4"];
    let failing = ["nats://u:p@bus:4222", "nats://t@bus", "a:1,b:2", "ws://bus", "nats://bus:x"];
    judge(&[], "NATS_URL", &working, &failing);
    judge(&[], "SELFHOSTED_NATS_URL", &["wss://bus/nats", "bus"], &["https://bus", "a,b"]);
    judge(&[], "SELFHOSTED_RELAY_URL", &["relay", "wss://relay/stream"], &["tls://relay"]);
    let login = [("SELFHOSTED_NATS_CALLOUT_USER", "u"), ("SELFHOSTED_NATS_CALLOUT_PASSWORD", "p")];
    let [account, user] = ["SA", "SU"].map(|kind| kind.to_owned() + &"A".repeat(56));
    judge(&login, "SELFHOSTED_NATS_CALLOUT_ACCOUNT_SEED", &[&account], &[&user, &account[2..]]);
}

#[test]
fn an_expression_must_be_able_to_match_an_origin() {
    let working = [
        r"^https://[a-z/]{1,9}\.north\.example$",
        r"https?:\/\/(a|b)\.example(:\d+)?|capacitor://localhost",
        "https://a.example/?",
        "https://a.example(/.*)?",
        r"https?:/{2}\S+",
        r".*\.example",
        ".*",
        "^$",
        "(?!)",
    ];
    let invalid = ["*", "*.a.example", "(a", "a)", "[a", "(?i)https://a", r"https://a\", "a|*.b"];
    let unmatched = [
        "https://a.example/",
        "https://a.example/$",
        "https://a.example/app",
        "https://*.a.example",
        "https://a.example,https://b.example",
        r"/^https:\/\/a\.example$/",
        r"https://a\\.example",
        r"app\.example",
        r"^(a|b)\.example$",
    ];
    judge(&[], "CORS_ALLOW_ORIGIN_REGEX", &working, &[&invalid[..], &unmatched].concat());
}

#[test]
fn sign_in_needs_exact_origins_and_a_covering_domain() {
    let working = [
        "https://a.example, *.b.example",
        "app://",
        "http://app.north.test/",
        "https://*.a.example/**",
        "exp://10.0.0.*:*/a/**",
    ];
    let failing = [
        "https://a.example/",
        "a.example",
        "https://A.example",
        "https://a.example:443",
        "https://*.a.example/",
        "https://*.a.example/*",
        "HTTPS://a.example",
        "https://a.example https://b.example",
    ];
    judge(&[PUBLIC], "BETTER_AUTH_TRUSTED_ORIGINS", &working, &failing);
    judge(&[], "BETTER_AUTH_ALLOWED_HOSTS", &["https://a.example/,*.b"], &["a.example b.example"]);
    let failing =
        [".south.test", "orth.test", "https://north.test", "*.north.test", "north.test:1"];
    judge(&[PUBLIC], "BETTER_AUTH_COOKIE_DOMAIN", &[".north.test", "App.north.test"], &failing);
    judge(&[], "EMAIL_FROM", &["a@b.example", "A B <a@b.example>"], &["Ops", "Ops a@b.example"]);

    let managed = [
        ("PRODUCT_ACCESS_MODE", "managed"),
        ("BETTER_AUTH_SECRET", "s"),
        ("DELEGATION_SECRET", "s"),
    ];
    judge(&managed, "PUBLIC_BASE_URL", &["http://app/"], &["http://app/agents"]);
    judge(&[], "PUBLIC_BASE_URL", &["http://app/agents"], &["http://app/v1", "http://app?a=b"]);
}

#[test]
fn a_base_url_ends_before_what_its_client_adds() {
    let failing = ["http://o/v1/traces", "http://o/v1/", "http://o:4317", "o:4318", "http://o?k=1"];
    judge(&[], "OTEL_EXPORTER_OTLP_ENDPOINT", &["http://o:4318/", "https://o/otlp"], &failing);
    let failing = ["https://e/v1/embeddings", "https://api.openai.com"];
    judge(&[], "DOCUMENT_EMBEDDING_BASE_URL", &["https://e/v1", "https://e"], &failing);
    judge(&[LATER], "VOICE_INPUT_OPENAI_BASE_URL", &[], &["e/v1", "http://e/audio/transcriptions"]);
    judge(&[], "GITHUB_APP_MANIFEST_BASE_URL", &["https://app/"], &["app.example"]);
    judge(&[], "MCP_URL", &["http://a/{workspaceId}/mcp"], &["http://a/${workspaceId}/mcp"]);
    let working = ["http://a", "http://a/v1/workspaces/w/mcp", "http://a/og/v1/{workspaceId}/mcp"];
    judge(&[LATER], "MCP_INTERNAL_URL", &working, &["http://a/og/v1/workspaces/{id}/mcp"]);
    judge(&[], "API_HOST", &["::", "0.0.0.0", "localhost"], &["0.0.0.0:8000", "http://api"]);
}

#[test]
fn a_store_takes_bare_names() {
    let failing = ["s3://files", "files/a", "My-Files", "my_files", "files "];
    judge(&[], "OBJECT_STORAGE_BUCKET", &["north.files-1"], &failing);
    let backblaze = ("OBJECT_STORAGE_ENDPOINT", "https://s3.eu-central-003.backblazeb2.com");
    let login =
        [("OBJECT_STORAGE_ACCESS_KEY_ID", "k1"), ("OBJECT_STORAGE_SECRET_ACCESS_KEY", "s1")];
    judge(&[backblaze, login[0], login[1]], "OBJECT_STORAGE_BUCKET", &["My-Files"], &["my_files"]);
    judge(&[GCS_STORE], "OBJECT_STORAGE_BUCKET", &["gs://my_files/"], &["gs://files/a"]);
    let failing = ["US East", "us_east_1"];
    judge(
        &[],
        "OBJECT_STORAGE_REGION",
        &["auto", "garage", "EU", "fr-par-1a", "AWS_REGION"],
        &failing,
    );
    judge(&[("OBJECT_STORAGE_BACKEND", "aws-s3")], "OBJECT_STORAGE_REGION", &[], &["us-east-1a"]);
    let working = ["http://h/storage/v1/s3", "http://opengeni-files.example"];
    let failing = ["http://h/opengeni-files", "https://opengeni-files.s3.example", "s3://files"];
    judge(S3_KEY, "OBJECT_STORAGE_ENDPOINT", &working, &failing);

    let whole = "DefaultEndpointsProtocol=https;AccountName=a;AccountKey=Yg==";
    let working =
        [format!("{whole};EndpointSuffix=x"), format!("{whole};BlobEndpoint=http://h/a;")];
    let failing =
        [whole, "UseDevelopmentStorage=true", "AccountName=a;AccountKey=b;BlobEndpoint=h"];
    let working = working.each_ref().map(String::as_str);
    judge(&[AZURE_STORE], "OBJECT_STORAGE_AZURE_CONNECTION_STRING", &working, &failing);
    let working = [r#"{"client_email": "a@b", "private_key": "a\nb"}"#];
    let failing = [r#"{"client_email": "a@b", "private_key": "a\\nb"}"#, "{}", "7"];
    judge(&[GCS_STORE], "OBJECT_STORAGE_GCS_CREDENTIALS_JSON", &working, &failing);
}

#[test]
fn a_github_key_is_a_whole_pem_file() {
    let pem =
        |kind: &str, end: &str| format!("-----BEGIN {kind}-----{end}QUJD{end}-----END {kind}-----");
    let (old, new) = ("RSA PRIVATE KEY", "PRIVATE KEY");
    let working =
        [pem(old, "\n"), pem(old, "\r\n"), pem(old, r"\n"), pem(new, " "), pem(new, r"\n")];
    let failing =
        [pem(old, " "), pem(old, ""), pem(new, r"\\n"), pem("PUBLIC KEY", "\n"), "/k.pem".into()];
    let [working, failing] = [&working, &failing].map(|it| it.each_ref().map(String::as_str));
    judge(&[], "GITHUB_APP_PRIVATE_KEY", &working, &failing);
}

#[test]
fn a_key_comes_alone_and_in_its_own_variable() {
    judge(
        &[],
        "OPENAI_API_KEY",
        &["k", "$2b$10$ABC", "not needed"],
        &["$OPENAI_KEY", "Bearer k", "k\n", "k…k", "a\nb"],
    );
    judge(&[], "STRIPE_SECRET_KEY", &["rk_live_1", "mock"], &["pk_live_1", "whsec_1"]);
    judge(DEPLOYED, "STRIPE_SECRET_KEY", &["sk_test_1"], &["mock"]);
    judge(&[], "NATS_URL", &[], &["nats://${BUS}:4222"]);
    judge(&[], "AGENT_INSTRUCTIONS_TEMPLATE", &["Look in ${HOME}."], &[]);
    judge(&[], "STRIPE_WEBHOOK_SECRET", &["whsec_1"], &["we_1", "sk_live_1"]);
    judge(&[], "STRIPE_CREDITS_PRODUCT_ID", &["prod_1", "credits"], &["price_1"]);
    judge(&[("MODAL_TOKEN_SECRET", "s")], "MODAL_TOKEN_ID", &["ak-1"], &["as-1"]);
    let working = ["authorization=Bearer k==, x-team = ops,"];
    let failing = ["Authorization: Bearer k", "Authorization: Basic k==", "a=Basic%20k"];
    judge(&[], "OTEL_EXPORTER_OTLP_HEADERS", &working, &failing);
    let server =
        |header| format!(r#"[{{"id": "w", "url": "https://w", "headers": {{{header}}}}}]"#);
    let [price, reference, name] =
        [r#""a": "$5""#, r#""a": "k ${KEY}""#, r#""a:": "k""#].map(server);
    judge(&[], "MCP_SERVERS", &[&price], &[&reference, &name, &server(r#""a": "k $A_KEY""#)]);
    let client = r#"{"https://a": {"clientId": "a", "clientSecret": "${SECRET}"}}"#;
    judge(&[], "INTEGRATIONS_OAUTH_CLIENTS_JSON", &[], &[client]);
}

#[test]
fn names_and_sizes_are_those_that_their_users_take() {
    let working = ["box", "REGISTRY.example:5000/north/box:RC1", "box@sha256:AB"];
    judge(&[], "DOCKER_IMAGE", &working, &["https://ghcr.io/box", "ghcr.io/North/box"]);
    judge(&[], "TEMPORAL_TASK_QUEUE", &["my runs"], &["runs\r"]);
    judge(&[], "AZURE_OPENAI_API_VERSION", &["2025-04-01-preview"], &["2025-04-01T00:00:00Z"]);
    judge(&[], "DOCUMENT_EMBEDDING_DIMENSIONS", &["3.072e3"], &["1536"]);
    judge(&[], "DOCUMENT_EMBEDDING_MODEL", &["other"], &["text-embedding-3-small"]);
    judge(&[LATER], "DOCKER_WORKSPACE_BASE_DIR", &["/srv"], &["work", "~/work"]);
    judge(&[], "WORKER_ROLE", &["turn", "control"], &["turns", "Turn", "turn "]);
    judge(&[LATER], "ARTIFACT_OUTBOX_DB_POOL_SIZE", &["8"], &["9", "many"]);
    judge(&[LATER], "WORKSPACE_CONTROL_LOCK_TIMEOUT_MS", &["1e4"], &["0", "20s"]);
}

#[test]
fn half_a_feature_asks_once_for_each_part_that_it_lacks() {
    let switched_on = |name| warned(&[DEPLOYED, &[(name, "yes")]].concat());
    assert_eq!(switched_on("CODEX_SUBSCRIPTION_ENABLED"), ["ENVIRONMENTS_ENCRYPTION_KEY"]);
    assert_eq!(switched_on("SANDBOX_SELFHOSTED_ENABLED"), ["ENROLLMENT_SIGNING_SECRET"]);
    assert_eq!(warned(&[("SANDBOX_SELFHOSTED_ENABLED", "yes")]), [""; 0]);
    assert_eq!(warned(S3_KEY), ["OBJECT_STORAGE_ENDPOINT"]);
    assert_eq!(warned(&[S3_KEY, &[("OBJECT_STORAGE_BACKEND", "aws-s3")]].concat()), [""; 0]);
    assert_eq!(
        warned(&[("SELFHOSTED_NATS_CONTROL_PASSWORD", "p")]),
        ["SELFHOSTED_NATS_CONTROL_USER"]
    );
    let login = [("SELFHOSTED_NATS_CALLOUT_USER", "u"), ("SELFHOSTED_NATS_CALLOUT_PASSWORD", "p")];
    assert_eq!(warned(&login), ["SELFHOSTED_NATS_CALLOUT_ACCOUNT_SEED"]);
    assert_eq!(
        warned(&[("GITHUB_APP_ID", "1"), ("GITHUB_CLIENT_ID", "c"), ("GITHUB_APP_SLUG", "s")]),
        ["GITHUB_CLIENT_SECRET", "GITHUB_APP_PRIVATE_KEY"]
    );
    assert_eq!(warned(&[("GITHUB_APP_SLUG", "s")])[0], "GITHUB_APP_ID");
}

#[test]
fn a_name_is_unknown_only_if_nothing_reads_it() {
    assert_eq!(warned(&[("AUTH_REQUIERD", "true")]), ["AUTH_REQUIERD"]);
    let misspelt = Settings::load(&Env::from_iter([("OPENGENI_WORKER_ROL", "turn")])).unwrap();
    assert_eq!(misspelt.warnings()[0].suggestion(), Some("OPENGENI_WORKER_ROLE"));
    let registry = ("MODEL_PROVIDERS_JSON", r#"[{"apiKeyEnv": "OPENGENI_NORTH_KEY"}]"#);
    assert_eq!(warned(&[registry, ("NORTH_KEY", "k"), ("SOUTH_KEY", "k")]), ["SOUTH_KEY"]);
    assert_eq!(warned(&[LATER, ("RELAY_HOST_PORT", "8280"), ("SANDBOX_EDGE_PORT", "1")]), [""; 0]);
}

#[test]
fn an_environment_of_the_other_release_is_one_finding() {
    let names = ["ANALYTICS_ENABLED", "SLACK_COMMAND", "PIN_PORTS", "WEB_BASE_URL"];
    assert_eq!(warned(&names.map(|name| (name, "1"))), ["ANALYTICS_ENABLED"]);

    let env = Env::from_iter([
        ("OPENGENI_ANALYTICS_ENABLED", "true"),
        ("OPENGENI_OPENAI_REASONING_EFFORT", "max"),
        ("OPENGENI_SANDBOX_BACKEND", "opensandbox"),
    ]);
    let report = Settings::load(&env).unwrap_err();
    let [error] = report.diagnostics() else { panic!("{report}") };
    assert!(error.message().ends_with("the same goes for OPENGENI_ANALYTICS_ENABLED"), "{error}");
    assert!(error.hint().contains("--release 0.18.0"));
}
