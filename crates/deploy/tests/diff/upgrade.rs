//! A change of release or of chart.

use crate::*;

const UNKNOWN: &str = "cannot tell: unknown-upgrade";

fn chart(version: &str, env: &[Value]) -> String {
    with_metadata(&api(env), "labels", &json!({"app.kubernetes.io/version": version}))
}

fn upgrade(text: &str) -> Diff {
    diff_of(&under(Release::V0_6_9, text), &under(Release::V0_18_0, text))
}

#[test]
fn every_turn_fails_in_either_direction() {
    let [earlier, later] = ["0.22.0", "0.23.12"].map(|version| chart(version, &[]));
    assert_eq!(outcome(&earlier, &later), "breaks: gpt-5.6-sol, gpt-5.6-terra, gpt-5.6-luna");
    assert!(
        outcome(&later, &earlier).starts_with("breaks: gpt-5.6-sol, gpt-5.6-terra, gpt-5.6-luna")
    );
}

#[test]
fn what_changes_by_itself_is_not_taken_for_an_edit() {
    let diff = upgrade("");
    let upgrade = diff.upgrade.unwrap();
    assert!(diff.changes.is_empty() && upgrade.unread.is_empty());
    let timeout =
        upgrade.defaults.iter().find(|it| it.variable == "OPENGENI_MODAL_TIMEOUT_SECONDS");
    assert_eq!(json!(timeout)["old"], 3600);
    let price = |id| json!(upgrade.prices.iter().find(|it| it.model == id).unwrap().figures[0]);
    assert_eq!(
        [&price("gpt-5.6-luna")["old"], &price("gpt-5.6-luna")["new"]],
        [1_000_000, 200_000]
    );
    assert_eq!(price("gpt-5.4")["new"], Value::Null);
}

#[test]
fn a_default_or_price_that_is_overridden_does_not_change() {
    let text = format!("OPENGENI_MODAL_TIMEOUT_SECONDS=900\n{PRICES}='{}'", prices("gpt-5.4", 1));
    let report = json!(upgrade(&text).upgrade).to_string();
    assert!(!report.contains("MODAL_TIMEOUT") && !report.contains("\"gpt-5.4\""), "{report}");
}

#[test]
fn a_variable_that_is_no_longer_read_is_named_once() {
    let mut dropped = opengeni_deploy::config::settings::Variable::all_in(Release::V0_6_9);
    let variable = dropped.find(|it| !it.is_in(Release::V0_18_0)).unwrap();
    let diff = upgrade(&format!("{}=1", variable.name));
    let upgrade = diff.upgrade.unwrap();
    assert_eq!(upgrade.unread, [variable.name]);
    assert!(diff.changes.is_empty() && upgrade.findings.is_empty());
}

#[test]
fn a_rule_that_now_fails_is_reported_beside_the_turns() {
    let diff = upgrade(&format!("OPENGENI_USAGE_LIMITS_MODE=managed\n{ALLOWED}=gpt-5.4"));
    assert_eq!(summary(&diff), "breaks: gpt-5.6-sol, gpt-5.4, missing-price");
}

/// The API of chart 0.22.0, with this after its image's repository.
fn image(suffix: &str) -> String {
    chart("0.22.0", &[]).replace(r#""opengeni""#, &format!(r#""registry:5000/opengeni{suffix}""#))
}

fn named(old: &str, new: &str) -> String {
    summary(&diff_of(&under(Release::V0_6_9, old), &under(Release::V0_6_9, new)))
}

#[test]
fn versions_with_the_same_digests_are_a_safe_change() {
    for (old, new) in [("0.22.0", "v0.22.1"), ("0.22.3", "0.22.37"), ("0.22.92", "0.23.11")] {
        assert_eq!(outcome(&chart(old, &[]), &chart(new, &[])), "safe");
        let [old, new] = [old, new].map(|tag| image(&format!(":{tag}@sha256:{tag}")));
        assert_eq!(outcome(&old, &new), "safe");
    }
    assert_eq!(outcome(&image(":sha-1@sha256:1"), &image(":stable@sha256:1")), "safe");
    let tagged = image(":0.22.0");
    assert_eq!(outcome(&tagged, &tagged.replace("registry:5000", "mirror")), "safe");
}

#[test]
fn the_tag_wins_over_the_label() {
    assert!(outcome(&image(":0.22.0"), &image(":0.23.12")).starts_with("breaks: gpt-5.6-sol"));
    let relabelled = |old: &str, label| old.replace(r#":"0.22.0""#, &format!(r#":"{label}""#));
    let (version, commit) = (image(":0.22.0"), image(":sha-1"));
    assert_eq!(outcome(&version, &relabelled(&version, "0.23.12")), "safe");
    assert_eq!(outcome(&commit, &relabelled(&commit, "0.22.50")), "safe");
    assert!(outcome(&commit, &relabelled(&commit, "0.23.12")).starts_with("cannot tell"));
}

#[test]
fn any_other_image_cannot_be_told_unless_the_release_is_named() {
    for (old, new) in [
        (":sha-1", ":sha-2"),
        ("@sha256:1", "@sha256:2"),
        (":0.22.0@sha256:1", ":0.22.0@sha256:2"),
        (":0.22.1", ":0.22.2"),
        (":0.22.1", ":0.22.1-rc.1"),
        (":0.22.1", ":latest"),
    ] {
        let [old, new] = [old, new].map(image);
        assert_eq!([outcome(&old, &new), outcome(&new, &old)], [UNKNOWN, UNKNOWN]);
        assert_eq!([outcome(&new, &new), named(&old, &new)], ["safe", "safe"]);
    }
}

#[test]
fn a_named_release_hides_no_move_between_known_ranges() {
    for (old, new) in [
        (":0.22.0", ":0.23.12"),
        (":0.22.37", ":0.22.39"),
        (":sha-1", ":0.23.5"),
        (":0.22.0", ":0.22.38"),
        (":0.22.37", ":0.22.38"),
        (":0.22.0", ":0.24.0"),
        (":0.22.10-arm64", ":0.22.60-arm64"),
    ] {
        assert_eq!(named(&image(old), &image(new)), UNKNOWN);
    }
    assert_eq!(named(&image(":sha-1"), &image(":sha-2").replace("0.22.0", "0.23.5")), UNKNOWN);
    let pinned = |version| chart(version, &[set(Release::VARIABLE, "0.6.9")]);
    assert_eq!(outcome(&pinned("0.22.0"), &pinned("0.23.12")), UNKNOWN);
}

#[test]
fn an_api_and_a_worker_need_the_same_digests() {
    let side = |tag| image(":0.22.0") + &image(tag).replace(r#""api""#, r#""worker""#);
    let warnings = |tag| {
        let deployment = Deployment::load(&under(Release::V0_6_9, &side(tag))).unwrap();
        deployment.findings().diagnostics().map(|it| it.code().name).collect::<Vec<_>>()
    };
    assert!(warnings(":0.22.1").is_empty());
    assert_eq!(warnings(":0.22.50"), ["workloads-disagree"]);
    assert_eq!(outcome(&side(":0.22.50"), &side(":0.22.50")), UNKNOWN);
}

#[test]
fn a_release_from_another_unseen_key_may_be_an_upgrade() {
    let side = |key| api(&[from_key("OPENGENI_CONFIG_RELEASE", "runtime", key)]);
    assert_eq!(outcome(&side("now"), &side("now")), "safe");
    assert_eq!(outcome(&side("now"), &side("next")), "cannot tell: unseen-change");
}

#[test]
fn a_setting_of_a_later_release_may_be_read_unless_the_release_is_known() {
    let gateway = [set(GATEWAY_KEY, "key")];
    assert_eq!(outcome(&chart("0.22.80", &gateway), &chart("0.22.80", &[])), UNKNOWN);
    assert_eq!(outcome(&chart("0.22.0", &gateway), &chart("0.22.0", &[])), "safe");
    let rotated = [set(GATEWAY_KEY, "next")];
    assert_eq!(outcome(&chart("0.22.80", &gateway), &chart("0.22.80", &rotated)), "safe");
    let tenancy = line("OPENGENI_ORGANIZATION_TENANCY_CANONICAL_ACTIVATION_ENABLED", "true");
    assert_eq!(outcome("", &tenancy), UNKNOWN);
}

#[test]
fn a_version_that_was_not_measured_is_read_as_the_one_before_it() {
    for (version, release) in [("0.1.0", "0.6.9"), ("0.22.38", "0.6.9"), ("2.0.0", "0.18.0")] {
        let side = chart(version, &[]);
        assert_eq!(diff(&side, &side).new_release.as_str(), release);
    }
}
