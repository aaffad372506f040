//! Compares two env files or two manifests.

mod text;

use std::path::PathBuf;

use anyhow::ensure;
use opengeni_config::input::text::quote;
use opengeni_config::{Env, Release, Severity};
use opengeni_deploy::diff::Diff;
use opengeni_deploy::{Deployment, Input, Inputs, ReleaseChoice};

use crate::options::{Options, keyword};
use crate::output::{Output, count, note, remark};
use crate::verdict::Verdict;
use crate::{files, load};

const ONE_SIDE: &str = "For one side (--env-file and --release apply to both)";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The env file, manifest or folder of manifests that is deployed
    old: PathBuf,
    /// The one that is to replace it
    new: PathBuf,
    /// Pass in spite of a planned break: a model's id, a variable or a doubt's code
    #[arg(long, value_name = "NAME")]
    accept: Vec<String>,
    /// Read a .env file for the old side, such as what its Secret holds
    #[arg(long, value_name = "FILE", help_heading = ONE_SIDE)]
    old_env_file: Vec<PathBuf>,
    /// Read a .env file for the new side
    #[arg(long, value_name = "FILE", help_heading = ONE_SIDE)]
    new_env_file: Vec<PathBuf>,
    /// The release of OpenGeni that the old side runs
    #[arg(long, value_name = "RELEASE", value_parser = keyword::<Release>(), help_heading = ONE_SIDE)]
    old_release: Option<Release>,
    /// The release of OpenGeni that the new side runs
    #[arg(long, value_name = "RELEASE", value_parser = keyword::<Release>(), help_heading = ONE_SIDE)]
    new_release: Option<Release>,
}

pub(crate) fn run(args: &Args, options: &Options, out: &mut Output) -> anyhow::Result<Verdict> {
    let shared = options.inputs()?;
    let has_manifest = |files: &[Input]| files.iter().any(|it| matches!(it, Input::Manifest(_)));
    ensure!(
        !has_manifest(&shared.files),
        "diff takes its two manifests as arguments, not with --manifest"
    );
    let (old, new) = (files::inputs(&args.old)?, files::inputs(&args.new)?);
    ensure!(
        has_manifest(&old) == has_manifest(&new),
        "diff compares two env files or two manifests, not one of each"
    );
    let [mut old, mut new] = load_both(
        &side("old", old, &args.old_env_file, args.old_release, &shared)?,
        &side("new", new, &args.new_env_file, args.new_release, &shared)?,
    )?;
    old.require_variables();
    new.require_variables();

    let mut diff = Diff::new(&old, &new)?;
    diff.accept(&args.accept);
    for name in &diff.unmatched {
        remark(Severity::Warning, &format!("--accept {} matches nothing; remove it", quote(name)));
    }
    load::mention_unknown_chart(&new);
    // The report on an upgrade has the warnings that are new.
    if let (warnings @ 1.., None) = (new.findings().count(Severity::Warning), &diff.upgrade) {
        note!("`opengeni-config check` reports {} for the new side", count(warnings, "warning"));
    }
    if out.is_json() {
        out.json(&diff)?;
    } else {
        text::print(&diff, out);
    }
    Ok(Verdict::of(diff.ok))
}

/// The process's release counts only where neither side names one, as it could hide an upgrade.
fn load_both(old: &Inputs, new: &Inputs) -> anyhow::Result<[Deployment; 2]> {
    let over = |env: &Env| Ok([Deployment::load_over(env, old)?, Deployment::load_over(env, new)?]);
    let (sides, own) = (over(&Env::default())?, load::own_release());
    let mut workloads = sides.iter().flat_map(Deployment::workloads);
    let is_open = workloads.all(|it| it.release_choice() == ReleaseChoice::Default);
    if is_open && own.get(Release::VARIABLE).is_some() { over(&own) } else { Ok(sides) }
}

/// The env files of both sides come first, then this side's own, and its argument last.
fn side(
    name: &'static str,
    argument: Vec<Input>,
    env_files: &[PathBuf],
    release: Option<Release>,
    shared: &Inputs,
) -> anyhow::Result<Inputs> {
    let mut inputs = shared.clone();
    for path in env_files {
        inputs.files.push(Input::EnvFile(files::source(path)?.for_side(name)));
    }
    inputs.files.extend(argument);
    inputs.may_lack_workloads = true;
    inputs.release = release.or(shared.release);
    Ok(inputs)
}
