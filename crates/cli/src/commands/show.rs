use opengeni_config::input::Map;
use opengeni_config::input::text::escape;
use opengeni_config::settings::{Settings, Variable};
use opengeni_deploy::Shown;

use crate::options::Options;
use crate::output::{Output, WIDTH, as_text, say};
use crate::verdict::Verdict;
use crate::{load, report};

/// JSON output has the rest.
const MAX_JSON_LINES: usize = 40;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Leave out the settings that keep their default
    #[arg(long)]
    only_set: bool,
}

pub(crate) fn run(args: &Args, options: &Options, out: &mut Output) -> anyhow::Result<Verdict> {
    let deployment = load::deployment(options)?;
    let release = load::known_release(&deployment)?;
    let shown = |variables: &'static [Variable]| {
        let all = variables
            .iter()
            .filter(|it| it.is_in(release))
            .map(|variable| (variable.name, deployment.first().show(variable)));
        all.filter(|(_, shown)| !args.only_set || shown.is_set).collect::<Vec<_>>()
    };
    let sections =
        Settings::SECTIONS.iter().map(|section| (section.name, shown(section.variables)));
    if out.is_json() {
        out.json(&sections.flat_map(|(_, settings)| settings).collect::<Map<_, _>>())?;
    } else {
        say!(out, "The settings of {}", report::release(deployment.first()));
        for (section, settings) in sections.filter(|(_, settings)| !settings.is_empty()) {
            say!(out);
            out.heading(section);
            for (name, shown) in settings {
                print(name, &shown, out);
            }
        }
    }
    load::mention_the_rest(&deployment);
    Ok(Verdict::of(!deployment.findings().has_errors()))
}

/// On one line if that fits, and otherwise with the source, or the value too, on lines below.
fn print(name: &str, Shown { value, source, .. }: &Shown, out: &mut Output) {
    let fits = |line: &str| line.chars().count() <= WIDTH;
    let (text, source) = (as_text(value), format!("[{source}]"));
    let setting = format!("  {name} = {}", escape(&text));
    let whole = format!("{setting}  {}", escape(&source));
    if fits(&whole) {
        return say!(out, "{whole}");
    }
    if fits(&setting) {
        say!(out, "{setting}");
    } else if value.is_object() || value[0].is_object() {
        say!(out, "  {name} =");
        let json = format!("{value:#}");
        for line in json.lines().take(MAX_JSON_LINES) {
            say!(out, "      {}", escape(line));
        }
        if let rest @ 1.. = json.lines().skip(MAX_JSON_LINES).count() {
            say!(out, "      … and {rest} more lines, which --format json prints");
        }
    } else {
        say!(out, "  {name} =");
        out.wrapped("      ", 6, &text);
    }
    out.wrapped("      ", 6, &source);
}
