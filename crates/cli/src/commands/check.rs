use opengeni_config::input::text::quote;
use opengeni_config::{Diagnostic, Severity, policy};

use crate::args::Inputs;
use crate::loaded::{Loaded, Service};
use crate::output::{Output, say};
use crate::{Verdict, codes};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Exit 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

pub(crate) fn run(args: &Args, inputs: &Inputs, out: &mut Output) -> anyhow::Result<Verdict> {
    let mut loaded = Loaded::new(inputs)?;
    if !loaded.has_errors() {
        let namespace = &loaded.first.environment.namespace;
        for other in loaded.others.iter().filter(|it| it.environment.namespace == *namespace) {
            if let Some(warning) = disagreement(&loaded.first, other) {
                other.environment.flag(warning, &mut loaded.findings);
            }
        }
    }
    let is_denied = args.deny_warnings && loaded.findings.count(Severity::Warning) > 0;
    let ok = !loaded.has_errors() && !is_denied;
    loaded.findings.report(ok, out)?;
    if ok
        && !out.is_json()
        && !loaded.first.environment.env.names().any(|name| name.starts_with("OPENGENI_"))
    {
        say!(out, "No OPENGENI_ variable is set, so these are the defaults.");
    }
    Ok(Verdict::of(ok))
}

fn disagreement(api: &Service, worker: &Service) -> Option<Diagnostic> {
    let (model, _) = policy::breakages(api.config.catalog(), worker.config.catalog()).next()?;
    let api = api.environment.workload.as_deref()?;
    let predicate = format!("a turn that {api} accepts for {} would fail here", quote(model.id()));
    Some(Diagnostic::new(&codes::WORKLOADS_DISAGREE, [], predicate))
}
