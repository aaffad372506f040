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
    use serde_json::json;

    use crate::{load, report};

    // Faults elsewhere in the environment are no reason not to try.
    let deployment = load::deployment(options)?;
    let mut findings = deployment.findings().sorted();
    findings.retain(|it| {
        it.diagnostic().variables().iter().any(|name| name.starts_with("OPENGENI_TEMPORAL_"))
    });
    for finding in &findings {
        report::finding(finding, &mut Output::stderr());
    }

    let options = deployment.first().config().temporal();
    let outcome =
        if findings.iter().any(|it| it.diagnostic().severity() == opengeni_config::Severity::Error)
        {
            Err("the Temporal settings do not load".to_owned())
        } else {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let outcome =
                runtime.block_on(async { options.connect().await?.describe_namespace().await });
            // A name lookup that hangs must not outlast the deadline.
            runtime.shutdown_background();
            outcome.map_err(|error| error.to_string())
        };

    let is_sound = outcome.is_ok();
    match outcome {
        Err(cause) if out.is_json() => out.json(&json!({ "ok": false, "error": cause }))?,
        Err(cause) => crate::output::complain(cause),
        Ok(it) if out.is_json() => out.json(&json!({
            "ok": true,
            "namespace": { "name": it.name, "id": it.id, "state": it.state, "retentionSeconds": it.retention.map(|it| it.as_secs()) },
        }))?,
        Ok(namespace) => {
            let security = if options.tls.is_some() { "over TLS" } else { "in clear" };
            out.heading(&format!("Reached {} {security}", options.address.redacted()));
            out.fields([("namespace", namespace.name), ("id", namespace.id), ("state", namespace.state)]);
            out.fields(namespace.retention.map(|it| ("retention", format!("{} hours", it.as_secs() / 3_600))));
        }
    }
    Ok(Verdict::of(is_sound))
}
