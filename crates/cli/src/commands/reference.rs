//! Commands that print what is declared, whatever the environment.

use anyhow::Context;
use opengeni_config::settings::{Release, Section};

use crate::output::{Output, list, say};
use crate::verdict::Verdict;

#[derive(clap::Args)]
pub(crate) struct SchemaArgs {
    /// The variable. Without it, one object with the schema of each
    variable: Option<String>,
}

pub(crate) fn schema(args: &SchemaArgs, out: &mut Output) -> anyhow::Result<Verdict> {
    let schemas = opengeni_config::schemas();
    match args.variable.as_deref() {
        None => out.json(&schemas)?,
        Some(name) => {
            let choices =
                || format!("only these variables have a schema: {}", list(schemas.keys()));
            out.json(schemas.get(name).with_context(choices)?)?;
        }
    }
    Ok(Verdict::Sound)
}

pub(crate) fn template(out: &mut Output) -> Verdict {
    say!(
        out,
        "# OpenGeni's settings, with their defaults. Remove the # from those that you change."
    );
    let release = Release::default();
    for section in Section::all_in(release) {
        say!(out, "\n## {}", section.doc);
        for variable in section.variables_in(release) {
            let secret = if variable.is_secret { " Keep it secret." } else { "" };
            say!(out, "\n# {}\n# Takes {}.{secret}", variable.doc, variable.takes(release));
            if !variable.fallbacks.is_empty() {
                say!(out, "# Falls back on {}.", list(variable.fallbacks));
            }
            say!(out, "#{}={}", variable.name, quoted(variable.default(release)));
        }
    }
    Verdict::Sound
}

/// Spells a default so that bash, Bun and this program all read it back the same.
fn quoted(default: &str) -> String {
    if default.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.,:/@".contains(&b)) {
        default.to_owned()
    } else if default.contains('\'') {
        format!("\"{default}\"")
    } else {
        format!("'{default}'")
    }
}

pub(crate) fn completions(
    shell: clap_complete::Shell,
    mut grammar: clap::Command,
    out: &mut Output,
) -> Verdict {
    // Given a stream, the generator panics when that is a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar, "opengeni-config", &mut script);
    say!(out, "{}", String::from_utf8_lossy(&script).trim_end());
    Verdict::Sound
}
