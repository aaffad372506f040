mod examples;

use anyhow::bail;
use opengeni_config::Release;
use opengeni_config::input::Code;
use opengeni_config::input::text::{near_miss, quote};
use opengeni_config::settings::{ComponentVariable, Variable};
use serde_json::{Value, json};

use crate::codes;
use crate::output::{Output, list, say};
use crate::verdict::Verdict;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A variable, with or without its prefix, or a code. Without it, the codes are listed
    name: Option<String>,
}

pub(crate) fn run(
    Args { name }: &Args,
    release: Release,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let Some(name) = name else {
        if out.is_json() {
            out.json(&codes::all().map(code_as_json).collect::<Value>())?;
        } else {
            out.table(
                ["CODE", "SEVERITY"],
                2,
                codes::all().map(|code| [code.name, code.severity.as_str()].map(str::to_owned)),
            );
        }
        return Ok(Verdict::Sound);
    };
    let spellings = [name.to_uppercase(), format!("OPENGENI_{}", name.to_uppercase())];
    if let Some(code) = codes::all().find(|code| code.name == name) {
        explain_code(code, out)?;
    } else if let Some(variable) = spellings.iter().find_map(|name| Variable::named(name)) {
        explain_variable(variable, release, out)?;
    } else if let Some(variable) = spellings.iter().find_map(|it| ComponentVariable::named(it)) {
        explain_component_variable(variable, out)?;
    } else {
        let known = || {
            let variables = Variable::all().map(|it| it.name);
            let variables = variables.chain(ComponentVariable::all().map(|it| it.name));
            variables.chain(codes::all().map(|code| code.name))
        };
        let meant = spellings.iter().find_map(|name| near_miss(name, known()));
        let help = meant.map(|meant| format!("; did you mean {meant}?")).unwrap_or_default();
        bail!("{} is neither a variable nor a diagnostic code{help}", quote(name));
    }
    Ok(Verdict::Sound)
}

fn code_as_json(code: &Code) -> Value {
    json!({ "code": code.name, "severity": code.severity.as_str(), "explanation": code.explanation, "hint": code.hint })
}

fn explain_code(code: &Code, out: &mut Output) -> serde_json::Result<()> {
    if out.is_json() {
        return out.json(&code_as_json(code));
    }
    out.heading(&format!("{}[{}]", code.severity.as_str(), code.name));
    out.wrapped("", 0, code.explanation);
    say!(out);
    out.wrapped("The usual fix: ", 0, code.hint);
    Ok(())
}

/// A variable that `chosen` lacks is described as the release that has it reads it.
fn explain_variable(
    variable: &Variable,
    chosen: Release,
    out: &mut Output,
) -> serde_json::Result<()> {
    let other = variable.releases().next_back().filter(|_| !variable.is_in(chosen));
    let release = other.unwrap_or(chosen);
    let default = Some(variable.default(release)).filter(|default| !default.is_empty());
    let example = examples::of(variable.name);
    if out.is_json() {
        let mut answer = json!({
            "variable": variable.name,
            "description": variable.doc,
            "release": release.as_str(),
            "takes": variable.takes(release),
            "default": default,
            "fallbacks": variable.fallbacks,
            "secret": variable.is_secret,
            "strands": variable.strands(),
        });
        if let Some(example) = example {
            answer["example"] = serde_json::from_str(example)?;
        }
        return out.json(&answer);
    }
    out.heading(variable.name);
    out.wrapped("", 0, variable.doc);
    say!(out);
    let read_by = match other {
        Some(other) => format!("{other} only, and {chosen} is in use; {}", other.advice()),
        None => list(variable.releases()),
    };
    out.fields([
        ("read by", read_by),
        ("takes", variable.takes(release)),
        ("default", default.unwrap_or("none").to_owned()),
    ]);
    out.fields(
        (!variable.fallbacks.is_empty()).then(|| ("falls back on", list(variable.fallbacks))),
    );
    out.fields(variable.is_secret.then(|| ("secret", "yes".to_owned())));
    if let Some(reason) = variable.strands() {
        say!(out);
        out.wrapped("", 0, &format!("If a rollout moves it, {reason}."));
    }
    if let Some(example) = example {
        say!(out, "\nFor example, in an env file that bash or Bun reads:\n");
        say!(out, "{}='{example}'\n", variable.name);
        say!(out, "For kubectl or docker, write it on one line, without the single quotes.");
    }
    Ok(())
}

fn explain_component_variable(
    variable: ComponentVariable,
    out: &mut Output,
) -> serde_json::Result<()> {
    let description = "A part of OpenGeni reads it for itself, outside the settings.";
    let (since, takes) = (variable.since.as_str(), variable.takes());
    if out.is_json() {
        return out.json(&json!({
            "variable": variable.name,
            "description": description,
            "release": since,
            "takes": takes,
        }));
    }
    out.heading(variable.name);
    out.wrapped("", 0, description);
    say!(out);
    out.fields([("read since", since.to_owned())]);
    out.fields(takes.map(|takes| ("takes", takes)));
    Ok(())
}
