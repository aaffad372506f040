use std::fs;
use std::path::Path;

use opengeni_config::Release;
use serde_json::json;

use super::process::{Program, Run};
use super::workload::{Workload, price_source};
use super::{print_table, ratio};
use crate::output;
use crate::reference::Reference;

const EXTRA_MODELS: [usize; 3] = [0, 1_000, 10_000];
const COMMANDS: [(&str, &str); 18] = [
    ("`check --env-file`", "check --env-file env"),
    ("`check --manifest`", "check --manifest manifest"),
    ("`check --format github`", "check env --format github"),
    ("`show`", "show --env-file env"),
    ("`models`", "models --env-file env"),
    ("`cost`", "cost gpt-5.6-sol --input 1000 --env-file env"),
    ("`cost --usage`, a million rows", "cost --usage usage --env-file env"),
    (
        "The same, `--by` workspace and day",
        "cost --usage usage --env-file env --by workspaceId --by day --format csv",
    ),
    ("`policy resolve`", "policy resolve --env-file env"),
    ("`policy verify`, 100,000 rows", "policy verify policies --env-file env"),
    ("`diff`", "diff env env"),
    ("`diff` across releases", "diff env env --old-release 0.6.9 --new-release 0.18.0"),
    ("`prices import`", "prices import source --provider vendor0"),
    (
        "`prices import --merge`",
        "prices import source --provider vendor0 --model model-0 --merge --env-file env",
    ),
    ("`prices audit`", "prices audit source --env-file env"),
    ("`explain`", "explain api_port"),
    ("`schema`", "schema"),
    ("`template`", "template"),
];

pub(super) fn run(reference: Option<&Reference>) -> anyhow::Result<()> {
    let program = Program::build()?;
    let command = |words: &str| program.command(words);

    let mut rows = COMMANDS.map(|(label, _)| (label, Vec::new()));
    for extra in EXTRA_MODELS {
        write_inputs(extra, program.dir())?;
        fs::write(
            program.dir().join("policies"),
            output(&mut command("policy resolve --env-file env"))?.repeat(100_000),
        )?;
        for ((_, words), (_, cells)) in COMMANDS.iter().zip(&mut rows) {
            cells.push(Run::of(&mut command(words))?.to_string());
        }
    }
    print_table(
        "Whole process, peak memory",
        &EXTRA_MODELS.map(|extra| format!("{} models", extra + 3)),
        rows,
    );

    if let Some(reference) = reference {
        let ours = Run::of(command("check").env("OPENGENI_OPENAI_API_KEY", "key"))?;
        let theirs = Run::of(
            reference.bun().args(["--eval", "(await import('@opengeni/config')).getSettings()"]),
        )?;
        let cells = vec![ours.to_string(), theirs.to_string(), ratio(theirs.nanos / ours.nanos)];
        print_table(
            "",
            &["Ours", "The reference", "Ratio"].map(str::to_owned),
            [("Start and check", cells)],
        );
    }
    Ok(())
}

fn write_inputs(extra: usize, dir: &Path) -> std::io::Result<()> {
    let workload = Workload::new(Release::default(), extra);
    let row = |number: u32| {
        let usage = json!({ "input_tokens": number * 311, "input_tokens_details": { "cached_tokens": number * 97 }, "output_tokens": number });
        let (timestamp, workspace) =
            (format!("2026-12-{:02}T10:00:00Z", number % 28 + 1), format!("w-{}", number % 50));
        format!(
            "{}\n",
            json!({ "timestamp": timestamp, "workspaceId": workspace, "model": workload.model, "usage": usage })
        )
    };
    fs::write(dir.join("usage"), (0..1_000).map(row).collect::<String>().repeat(1_000))?;
    fs::write(dir.join("env"), workload.env_file())?;
    fs::write(dir.join("manifest"), workload.manifest(1))?;
    fs::write(dir.join("source"), price_source(extra + 3).to_string())
}
