use crate::options::Options;
use crate::output::Output;
use crate::verdict::Verdict;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Connect, and describe the namespace
    Ping,
}

#[cfg(not(feature = "temporal"))]
pub(crate) fn ping(_: &Options, _: &mut Output) -> anyhow::Result<Verdict> {
    anyhow::bail!(
        "this build has no Temporal client; to get one, run \
         `cargo install --locked --path crates/cli --features temporal` in a checkout"
    )
}

#[cfg(feature = "temporal")]
pub(crate) fn ping(options: &Options, out: &mut Output) -> anyhow::Result<Verdict> {
    use opengeni_config::settings::names::{OPENGENI_TEMPORAL_HOST, OPENGENI_TEMPORAL_NAMESPACE};
    use opengeni_config::{Secret, Severity};
    use serde_json::json;

    use crate::{load, report};

    // Faults elsewhere in the environment are no reason not to try.
    let deployment = load::deployment(options)?;
    let workload = deployment.first();
    let is_temporal = |name: &str| name.starts_with("OPENGENI_TEMPORAL_");
    let mut findings = deployment.findings().sorted();
    findings.retain(|it| it.diagnostic().variables().iter().any(|name| is_temporal(name)));
    for finding in &findings {
        report::finding(finding, &mut Output::stderr());
    }

    let options = workload.config().temporal();
    let outcome = if findings.iter().any(|it| it.diagnostic().severity() == Severity::Error) {
        Err("the Temporal settings do not load".to_owned())
    } else if workload.env().names().any(|it| is_temporal(it) && workload.supplier(it).is_some()) {
        Err("a Temporal setting is not in the manifest; pass it with --env-file".to_owned())
    } else {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let outcome =
            runtime.block_on(async { options.connect().await?.describe_namespace().await });
        // A name lookup that hangs must not outlast the deadline.
        runtime.shutdown_background();
        outcome.map_err(|error| error.to_string())
    };

    let address = options.address.redacted();
    let namespace = workload.env().non_blank(OPENGENI_TEMPORAL_NAMESPACE).unwrap_or_default();
    let mask = |text: String| {
        let values =
            [(OPENGENI_TEMPORAL_HOST, address.as_str()), (OPENGENI_TEMPORAL_NAMESPACE, namespace)];
        let masked =
            values.into_iter().filter(|(name, it)| workload.is_masked(name) && !it.is_empty());
        masked.fold(text, |text, (_, value)| text.replace(value, Secret::MASK))
    };
    let is_sound = outcome.is_ok();
    match outcome.map_err(mask) {
        Err(cause) if out.is_json() => out.json(&json!({ "ok": false, "error": cause }))?,
        Err(cause) => crate::output::complain(cause),
        Ok(it) if out.is_json() => out.json(&json!({
            "ok": true,
            "namespace": { "name": mask(it.name), "id": it.id, "state": it.state, "retentionSeconds": it.retention.map(|it| it.as_secs()) },
        }))?,
        Ok(it) => {
            let security = if options.tls.is_some() { "over TLS" } else { "in clear" };
            out.heading(&format!("Reached {} {security}", mask(address.clone())));
            out.fields([("namespace", mask(it.name)), ("id", it.id), ("state", it.state)]);
            out.fields(it.retention.map(|it| ("retention", format!("{} hours", it.as_secs() / 3_600))));
        }
    }
    Ok(Verdict::of(is_sound))
}
