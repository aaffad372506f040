//! The examples of the operator's pages. Those of one page run in order in one folder.
//!
//! A block with `title="NAME"` is saved as that file, and a `console` block must be what bash shows
//! for its `$ ` commands. With `INSTA_UPDATE=always`, the guide gets the real output instead.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::{Desk, Run};

/// Shows and runs each argument, and hands its status on to the next for `echo $?`.
const TERMINAL: &str = r#"
exec 2>&1
status=0
for command; do
    printf '$ %s\n' "$command"
    (exit "$status")
    eval "$command"
    status=$?
done
"#;

/// A command goes on in the next line after a backslash.
fn commands(block: &str) -> Vec<String> {
    let mut commands = Vec::<String>::new();
    for line in block.lines() {
        match commands.last_mut() {
            Some(command) if command.ends_with('\\') => command.extend(["\n", line]),
            _ => commands.extend(line.strip_prefix("$ ").map(str::to_owned)),
        }
    }
    commands
}

fn replay(desk: &Desk, block: &str) -> String {
    let built = Path::new(env!("CARGO_BIN_EXE_opengeni-config")).parent().unwrap();
    let path = format!("{}:{}", built.display(), env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["--norc", "-c", TERMINAL, "bash"]).args(commands(block));
    Run::of(bash.env_clear().env("PATH", path).current_dir(desk.0.path())).stdout
}

fn shows_real_output(page: &str) {
    let guide = format!("../../docs/{page}.md");
    let is_updating = env::var("INSTA_UPDATE").is_ok_and(|it| it == "always");
    let mut parts: Vec<_> =
        fs::read_to_string(&guide).unwrap().split("```").map(str::to_owned).collect();
    let desk = Desk::empty();
    let mut examples = 0;

    // Prose and blocks alternate.
    for part in parts.iter_mut().skip(1).step_by(2) {
        let (info, block) = part.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once(" title=") {
            desk.write(name.trim_matches('"'), block);
        } else if info == "console" {
            let real = replay(&desk, block);
            assert!(!real.is_empty(), "this block has no command:\n{block}");
            assert!(
                is_updating || real == block,
                "the guide shows:\n{block}\nbut bash shows:\n{real}\n\
                 If that is right, run the test again with INSTA_UPDATE=always."
            );
            *part = format!("{info}\n{real}");
            examples += 1;
        }
    }

    assert!(examples > 0, "the guide has no console block");
    if is_updating {
        fs::write(&guide, parts.join("```")).unwrap();
    }
}

#[test]
fn operators() {
    shows_real_output("operators");
}

#[test]
fn changes() {
    shows_real_output("changes");
}

#[test]
fn prices() {
    shows_real_output("prices");
}

#[test]
fn turns() {
    shows_real_output("turns");
}

#[test]
fn costs() {
    shows_real_output("costs");
}
