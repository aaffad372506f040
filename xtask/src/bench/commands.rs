use std::fs;
use std::path::Path;

use opengeni_config::Release;
use serde_json::{Value, json};

use super::process::{Program, Run};
use super::workload::{Workload, facts, price_source, worker_log};
use super::{print_table, ratio};
use crate::output;
use crate::reference::Reference;

const EXTRA_MODELS: [usize; 3] = [0, 1_000, 10_000];
const COMMANDS: [(&str, &str); 22] = [
    ("`check --env-file`", "check --env-file env"),
    ("`check --manifest`", "check --manifest manifest"),
    ("`check --format github`", "check env --format github"),
    ("`check --against`", "check env --against reply"),
    ("`show`", "show --env-file env"),
    ("`models`", "models --env-file env"),
    ("`cost`", "cost gpt-5.6-sol --input 1000 --env-file env"),
    ("`cost --usage`, a million rows", "cost --usage usage --env-file env"),
    (
        "The same, `--by` workspace and day",
        "cost --usage usage --env-file env --by workspaceId --by day --format csv",
    ),
    ("The same, for a million worker's lines with keys", "cost --usage lines --env-file env"),
    ("The same, for a million facts as CSV", "cost --usage facts --env-file env"),
    ("`policy resolve`", "policy resolve --env-file env"),
    ("`policy verify`, 100,000 rows", "policy verify policies --env-file env"),
    ("The same, for whole turns", "policy verify turns --env-file env"),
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
        write_answers(&program)?;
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
    fs::write(dir.join("lines"), worker_log(&workload.model, 1_000_000))?;
    fs::write(dir.join("facts"), facts(&workload.model))?;
    fs::write(dir.join("env"), workload.env_file())?;
    fs::write(dir.join("manifest"), workload.manifest(1))?;
    fs::write(dir.join("source"), price_source(extra + 3).to_string())
}

/// The inputs that are made of the command's own output: stored turns, and an API's reply.
fn write_answers(program: &Program) -> anyhow::Result<()> {
    let answer =
        |words| anyhow::Ok(serde_json::from_str::<Value>(&output(&mut program.command(words))?)?);
    let policy = answer("policy resolve --env-file env --format json")?;
    let turn = json!({
        "id": "7f3a0c52-91d4-4e0b-a6c3-5b8e2d17f940", "status": "queued", "source": "user",
        "prompt": "Find out why the build fails. ".repeat(20), "model": policy["productModelId"],
        "reasoning_effort": policy["reasoningEffort"], "metadata": { "turnExecutionPolicyV1": policy },
    });
    let reply = json!({ "models": answer("models --env-file env --format json")? });
    for (name, row, times) in
        [("policies", policy, 100_000), ("turns", turn, 100_000), ("reply", reply, 1)]
    {
        fs::write(program.dir().join(name), format!("{row}\n").repeat(times))?;
    }
    Ok(())
}
