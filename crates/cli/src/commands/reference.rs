//! Commands that print what is declared, for one release.

use anyhow::Context;
use opengeni_config::settings::{Release, Settings, Variable};

use crate::output::{Output, list, say};
use crate::report::other_release;
use crate::verdict::Verdict;

#[derive(clap::Args)]
pub(crate) struct SchemaArgs {
    /// The variable. Without it, one object with the schema of each
    variable: Option<String>,
}

pub(crate) fn schema(
    args: &SchemaArgs,
    release: Release,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let schemas = opengeni_config::schemas_in(release);
    match args.variable.as_deref() {
        None => out.json(&schemas)?,
        Some(name) => {
            let choices = || {
                let later = Variable::named(name).filter(|it| !it.is_in(release));
                if let Some(other) = later.and_then(|it| it.releases().next_back()) {
                    return other_release(name, other, release);
                }
                format!("in release {release}, only these have a schema: {}", list(schemas.keys()))
            };
            out.json(schemas.get(name).with_context(choices)?)?;
        }
    }
    Ok(Verdict::Sound)
}

pub(crate) fn template(release: Release, out: &mut Output) -> Verdict {
    say!(out, "# OpenGeni's settings in release {release}, with their defaults.");
    say!(out, "# Remove the # from those that you change.");
    if release != Release::default() {
        say!(out, "\n{}={release}", Release::VARIABLE);
    }
    for section in Settings::SECTIONS {
        let mut variables = section.variables.iter().filter(|it| it.is_in(release)).peekable();
        if variables.peek().is_some() {
            say!(out, "\n## {}", section.doc);
        }
        for variable in variables {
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
