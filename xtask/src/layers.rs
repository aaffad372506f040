//! Keeps dependencies pointing one way, and the libraries light.

use anyhow::ensure;

use crate::{cargo, output};

/// Each crate, and all that it may reach through its dependencies.
const LAYERS: &[(&str, &[&str])] = &[
    ("input", &[]),
    ("contracts", &["input"]),
    ("pricing", &["input", "contracts"]),
    ("settings", &["input", "contracts"]),
    ("temporal-conn", &["input", "contracts", "settings"]),
    ("catalog", &["input", "contracts", "settings", "pricing"]),
    ("policy", &["input", "contracts", "settings", "pricing", "catalog"]),
    (
        "config",
        &["input", "contracts", "settings", "pricing", "catalog", "policy", "temporal-conn"],
    ),
    (
        "deploy",
        &[
            "input",
            "contracts",
            "settings",
            "pricing",
            "catalog",
            "policy",
            "temporal-conn",
            "config",
        ],
    ),
];

/// No library brings these in unless a feature asks for them.
const HEAVY: &[&str] = &["clap", "schemars", "temporalio-client", "tokio", "tonic"];

pub(crate) fn run() -> anyhow::Result<()> {
    let mut faults = Vec::new();
    for entry in crate::root().join("crates").read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name != "cli" {
            let tree = |options| {
                output(&mut cargo(&format!(
                    "tree --package opengeni-{name} --prefix none --format {{p}} {options}"
                )))
            };
            faults.extend(check(
                &name,
                &tree("--all-features --edges normal,build,dev")?,
                &tree("--edges normal")?,
            ));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("every dependency points down");
    Ok(())
}

/// `possible` and `usual` list packages: with every feature and in tests, and by default.
fn check(name: &str, possible: &str, usual: &str) -> Vec<String> {
    let Some((_, below)) = LAYERS.iter().find(|(layer, _)| *layer == name) else {
        return vec![format!("{name} has no place in the layers")];
    };
    let ours = packages(possible).filter_map(|package| package.strip_prefix("opengeni-"));
    let upward = ours.filter(|other| *other != name && !below.contains(other));
    let heavy = packages(usual).filter(|package| HEAVY.contains(package));
    upward.chain(heavy).map(|other| format!("{name} must not depend on {other}")).collect()
}

fn packages(tree: &str) -> impl Iterator<Item = &str> {
    tree.lines().filter_map(|line| line.split(' ').next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn upward_and_heavy_dependencies_are_faults() {
        let faults = check(
            "pricing",
            "opengeni-pricing v1\nopengeni-input v1\nopengeni-settings v1",
            "tokio v1",
        );
        assert_eq!(
            faults,
            ["pricing must not depend on settings", "pricing must not depend on tokio"]
        );
        assert_eq!(check("extras", "", ""), ["extras has no place in the layers"]);
    }
}
