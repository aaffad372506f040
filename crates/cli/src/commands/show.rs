use opengeni_config::input::Map;
use opengeni_config::input::text::escape;
use opengeni_config::settings::{Settings, Variable};
use opengeni_deploy::Shown;

use crate::load;
use crate::options::Options;
use crate::output::{Output, as_text, say};
use crate::verdict::Verdict;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Leave out the settings that keep their default
    #[arg(long)]
    only_set: bool,
}

pub(crate) fn run(args: &Args, options: &Options, out: &mut Output) -> anyhow::Result<Verdict> {
    let deployment = load::deployment(options)?;
    let release = deployment.first().config().release();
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
        for (section, settings) in sections.filter(|(_, settings)| !settings.is_empty()) {
            out.heading(section);
            for (name, Shown { value, source, .. }) in settings {
                say!(out, "  {name} = {}  [{}]", escape(&as_text(&value)), escape(&source));
            }
        }
    }
    load::mention_the_rest(&deployment);
    Ok(Verdict::of(!deployment.findings().has_errors()))
}
