//! Which changes leave turns or data behind.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_settings::{Env, Settings};

/// Loads `NAME=value` pairs between spaces, with names written without `OPENGENI_`.
fn load(pairs: &str) -> Settings {
    let pairs = pairs.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    let env: Env = pairs.map(|(name, value)| (format!("OPENGENI_{name}"), value)).collect();
    Settings::load(&env).unwrap()
}

fn moved(both: &str, old: &str, new: &str) -> String {
    let moves = load(&format!("{both} {old}")).moves_to(&load(&format!("{both} {new}")));
    let names: Vec<_> = moves.iter().map(|it| it.variable.name).collect();
    names.join(" ").replace("OPENGENI_", "")
}

const LATER: &str = "CONFIG_RELEASE=0.18.0";
const S3: &str = "OBJECT_STORAGE_ACCESS_KEY_ID=a OBJECT_STORAGE_SECRET_ACCESS_KEY=b";
const AZURE: &str = "OBJECT_STORAGE_BACKEND=azure-blob";
const MODAL: &str = "SANDBOX_BACKEND=modal MODAL_TOKEN_ID=a MODAL_TOKEN_SECRET=b";
const MACHINES: &str = "SANDBOX_SELFHOSTED_ENABLED=1";
const TENANCY: &str = "ORGANIZATION_TENANCY_CANONICAL_ACTIVATION_ENABLED";
const CONNECTION: &str = "OBJECT_STORAGE_AZURE_CONNECTION_STRING";
const KEY: &str = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

#[test]
fn a_move_names_its_variable() {
    for (beside, name, old, new) in [
        ("", "DATABASE_URL", "postgres://a@one/d", "postgres://a@two/d"),
        ("", "DATABASE_URL", "postgres://h/d", "postgres://h:6432/d"),
        ("", "DATABASE_URL", "postgres://one@h", "postgres://two@h"),
        ("", "DB_SCHEMA", "", "agents"),
        ("", "TEMPORAL_HOST", "one", "two"),
        ("", "TEMPORAL_NAMESPACE", "", "agents"),
        ("", "TEMPORAL_TASK_QUEUE", "runs", "turns"),
        ("", "OBJECT_STORAGE_BUCKET", "one", "two"),
        ("", "OBJECT_STORAGE_BACKEND", "aws-s3", "gcs"),
        (S3, "OBJECT_STORAGE_ENDPOINT", "http://one", "http://two"),
        (S3, "OBJECT_STORAGE_ENDPOINT", "http://one", ""),
        (AZURE, CONNECTION, "AccountName=one;AccountKey=k", "AccountName=two;AccountKey=k"),
        ("", "ENVIRONMENTS_ENCRYPTION_KEY", KEY, ""),
        ("", "ENVIRONMENTS_ENCRYPTION_KEY", KEY, &KEY.replacen('A', "B", 1)),
        (LATER, TENANCY, "false", "true"),
        (LATER, TENANCY, "true", ""),
        ("", "PRODUCT_ACCESS_MODE", "local", "configured"),
        ("", "DOCUMENT_EMBEDDING_MODEL", "", "next"),
        (MODAL, "MODAL_ENVIRONMENT", "one", "two"),
        (MACHINES, "DELEGATION_SECRET", "one", "two"),
        ("", "GITHUB_APP_ID", "1", "2"),
    ] {
        assert_eq!(moved(beside, &format!("{name}={old}"), &format!("{name}={new}")), name);
    }
}

#[test]
fn another_login_or_spelling_is_no_move() {
    let inside = format!("{LATER} {S3} OBJECT_STORAGE_INTERNAL_ENDPOINT=http://store");
    let own_secret = format!("{MACHINES} ENROLLMENT_SIGNING_SECRET=s");
    for (beside, name, old, new) in [
        ("", "DATABASE_URL", "postgres://a:1@h/d", "postgresql://b:2@H:5432/d?sslmode=require"),
        ("", "DB_SCHEMA", "", "public"),
        ("", "TEMPORAL_HOST", "temporal", "temporal:7233"),
        (S3, "OBJECT_STORAGE_ENDPOINT", "", "http://one"),
        (S3, "OBJECT_STORAGE_ENDPOINT", "http://one", "http://one:80/"),
        (&inside, "OBJECT_STORAGE_ENDPOINT", "http://one", "http://two"),
        (AZURE, CONNECTION, "AccountName=a;AccountKey=one", "AccountName=a;AccountKey=two"),
        ("", "ENVIRONMENTS_ENCRYPTION_KEY", "", KEY),
        ("", "ENVIRONMENTS_ENCRYPTION_KEY", KEY, &format!("{KEY}=")),
        ("", "MODAL_ENVIRONMENT", "one", "two"),
        ("", "DELEGATION_SECRET", "one", "two"),
        (&own_secret, "DELEGATION_SECRET", "one", "two"),
        ("", "GITHUB_APP_ID", "", "2"),
        ("", "CONFIG_RELEASE", "0.6.9", "0.18.0"),
    ] {
        assert_eq!(moved(beside, &format!("{name}={old}"), &format!("{name}={new}")), "", "{name}");
    }
}
