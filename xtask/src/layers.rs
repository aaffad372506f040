//! Keeps dependencies pointing one way, and the libraries light.

use std::collections::BTreeSet;

use anyhow::ensure;

use crate::{cargo, output};

/// Each crate, and the crates right below it. It may also depend on all that is below those.
const LAYERS: &[(&str, &[&str])] = &[
    ("input", &[]),
    ("contracts", &["input"]),
    ("pricing", &["contracts"]),
    ("settings", &["contracts"]),
    ("temporal-conn", &["settings"]),
    ("catalog", &["pricing", "settings"]),
    ("policy", &["catalog"]),
    ("config", &["policy", "temporal-conn"]),
    ("deploy", &["config"]),
    ("usage-log", &["config"]),
    ("models-dev", &["config"]),
];

/// No library brings these in unless a feature asks for them.
const HEAVY: &[&str] = &["clap", "schemars", "temporalio-client", "tokio", "tonic"];

/// A service that only prices calls, or only reads policies, should not wait for a long build.
const LIGHT: &[&str] = &["input", "contracts", "pricing"];
const MAX_LIGHT_CRATES: usize = 25;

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
                &tree("--edges normal,build")?,
            ));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("every dependency points down");
    Ok(())
}

/// `possible` and `usual` list packages: with every feature and in tests, and by default.
fn check(name: &str, possible: &str, usual: &str) -> Vec<String> {
    if !LAYERS.iter().any(|(layer, _)| *layer == name) {
        return vec![format!("{name} has no place in the layers")];
    }
    let ours = packages(possible).filter_map(|package| package.strip_prefix("opengeni-"));
    let upward = ours.filter(|other| !reaches(name, other));
    let heavy = packages(usual).filter(|package| HEAVY.contains(package));
    let count = packages(usual).collect::<BTreeSet<_>>().len();
    let too_many = (LIGHT.contains(&name) && count > MAX_LIGHT_CRATES)
        .then(|| format!("{name} builds {count} crates, and may build {MAX_LIGHT_CRATES}"));
    upward
        .chain(heavy)
        .map(|other| format!("{name} must not depend on {other}"))
        .chain(too_many)
        .collect()
}

fn reaches(name: &str, other: &str) -> bool {
    let mut below = LAYERS.iter().filter(|(layer, _)| *layer == name).flat_map(|(_, below)| *below);
    name == other || below.any(|next| reaches(next, other))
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
        let many: Vec<_> = (0..26).map(|number| format!("crate{number} v1")).collect();
        assert_eq!(
            check("pricing", "", &many.join("\n")),
            ["pricing builds 26 crates, and may build 25"]
        );
        assert_eq!(check("extras", "", ""), ["extras has no place in the layers"]);
    }
}
