//! Changes that leave turns or data behind, and the acceptance of planned breaks.

use crate::*;

const DATABASE: &str = "OPENGENI_DATABASE_URL";
const QUEUE: &str = "OPENGENI_TEMPORAL_TASK_QUEUE";

#[test]
fn a_move_names_its_variable_and_a_new_password_is_none() {
    let old = line(DATABASE, "postgres://app:first@db/one");
    assert_eq!(outcome(&old, &old.replace("first", "second")), "safe");
    assert_eq!(outcome(&old, &old.replace("one", "two")), format!("breaks: {DATABASE}"));
    assert_eq!(outcome("", &line(QUEUE, "turns")), format!("breaks: {QUEUE}"));
}

#[test]
fn an_unseen_password_may_rotate_but_an_unseen_host_may_not() {
    let side = |url, key| api(&[from_key("PART", "postgres", key), set(DATABASE, url)]);
    let [password, host] = ["postgres://app:$(PART)@db/one", "postgres://app:pw@$(PART)/one"];
    assert_eq!(outcome(&side(password, "now"), &side(password, "next")), "safe");
    assert_eq!(outcome(&side(host, "now"), &side(host, "next")), CHANGE);
    assert_eq!(outcome(&side("$(PART)", "now"), &side("$(PART)", "next")), CHANGE);
    assert_eq!(
        outcome(&side(password, "now"), &side("postgres://app:$(PART)@db/two", "now")),
        CHANGE
    );
}

#[test]
fn a_new_version_of_a_key_puts_only_that_key_in_doubt() {
    let with = |keys: &[(&str, u32)]| beside_secret(&[]) + &external_secret(keys);
    let delegation = "OPENGENI_DELEGATION_SECRET";
    let old = with(&[(DATABASE, 1), (delegation, 1)]);
    assert_eq!(outcome(&old, &with(&[(DATABASE, 1), (delegation, 2)])), "safe");
    assert_eq!(outcome(&old, &with(&[(DATABASE, 1), (delegation, 1), (KEY, 1)])), "safe");
    let diff = diff(&old, &with(&[(DATABASE, 2), (delegation, 1)]));
    assert_eq!(diff.doubts[0].diagnostic().variables(), [DATABASE]);
}

#[test]
fn a_secret_may_hold_what_makes_a_change_a_move() {
    let [old, new] = ["one", "two"].map(|name| [set("OPENGENI_MODAL_ENVIRONMENT", name)]);
    assert_eq!(outcome(&api(&old), &api(&new)), "safe");
    assert_eq!(outcome(&beside_secret(&old), &beside_secret(&new)), CHANGE);
}

fn accepting(mut diff: Diff, names: &[&str]) -> Diff {
    diff.accept(&names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>());
    diff
}

#[test]
fn a_name_covers_nothing_else() {
    let old = line(REGISTRY, &registry(&[heron()]));
    let new = old.replace("2000000", "3000000") + &line(QUEUE, "turns");
    let accept = |names: &[&str]| accepting(diff(&old, &new), names);
    assert!(!accept(&["north/heron"]).ok && !accept(&[QUEUE, REGISTRY]).ok);
    let all = accept(&["north/heron", "unseen-change", QUEUE]);
    assert!(all.ok && all.verdict == Verdict::Breaks);
    assert_eq!(
        json!([all.accepted, all.unmatched]),
        json!([["north/heron", QUEUE], ["unseen-change"]])
    );
}

#[test]
fn a_doubt_needs_its_code_or_all_of_its_variables() {
    let side =
        |version| beside_secret(&[]) + &external_secret(&[(DATABASE, version), (KEY, version)]);
    let passes = |names: &[&str]| accepting(diff(&side(1), &side(2)), names).ok;
    assert!(passes(&["unseen-change"]) && passes(&[DATABASE, KEY]));
    assert!(!passes(&[DATABASE]) && !passes(&["unseen-models"]));
}

#[test]
fn nothing_covers_a_new_side_that_does_not_load() {
    let diff =
        accepting(diff("", "OPENGENI_API_PORT=http"), &["OPENGENI_API_PORT", "invalid-value"]);
    assert!(!diff.ok && diff.accepted.is_empty());
}
