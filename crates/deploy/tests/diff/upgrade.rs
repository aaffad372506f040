//! A change of release or of chart.

use opengeni_deploy::config::Release;

use crate::*;

const UNKNOWN: &str = "cannot tell: unknown-upgrade";

fn chart(version: &str, env: &[Value]) -> String {
    with_metadata(&api(env), "labels", &json!({"app.kubernetes.io/version": version}))
}

fn under(release: Release, text: &str) -> Inputs {
    let mut inputs = inputs(text);
    inputs.release = Some(release);
    inputs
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

#[test]
fn a_chart_that_is_not_known_may_run_any_release() {
    let [known, unknown] = ["0.22.0", "0.22.3"].map(|version| chart(version, &[]));
    assert_eq!(outcome(&known, &unknown), UNKNOWN);
    assert_eq!(outcome(&unknown, &known), UNKNOWN);
    assert_eq!(outcome(&unknown, &unknown), "safe");
    assert_eq!(outcome(&known, &chart("v0.22.0", &[])), "safe");
    assert!(diff_of(&inputs(&known), &under(Release::V0_6_9, &unknown)).ok);
}

#[test]
fn a_release_that_is_left_pinned_does_not_hide_an_upgrade() {
    let pinned = |version| chart(version, &[set(Release::VARIABLE, "0.6.9")]);
    assert_eq!(outcome(&pinned("0.22.0"), &pinned("0.23.12")), UNKNOWN);
    assert_eq!(outcome(&pinned("0.22.0"), &pinned("0.22.3")), UNKNOWN);
}

#[test]
fn a_release_from_another_unseen_key_may_be_an_upgrade() {
    let side = |key| api(&[from_key("OPENGENI_CONFIG_RELEASE", "runtime", key)]);
    assert_eq!(outcome(&side("now"), &side("now")), "safe");
    assert_eq!(outcome(&side("now"), &side("next")), "cannot tell: unseen-change");
}
