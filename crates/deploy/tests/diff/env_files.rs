//! Changes in which everything can be seen.

use crate::*;

#[test]
fn a_price_or_limit_has_its_old_and_new_figures() {
    let tiers = json!([{"minimumInputTokens": 1000, "pricing": rates(4_000_000)}]);
    let pricing = json!({"default": rates(3_000_000), "inputTokenTiers": tiers});
    let mut model = heron();
    (model["pricing"], model["contextWindowTokens"]) = (pricing, json!(400_000));
    let diff = diff(&line(REGISTRY, &registry(&[heron()])), &line(REGISTRY, &registry(&[model])));
    let input = "inputMicrosPerMillionTokens";
    assert_eq!(
        json!(diff.breaking),
        json!([{"model": "north/heron", "fields": ["executionLimits", "pricing"], "figures": [
            {"field": input, "old": 2_000_000, "new": 3_000_000},
            {"field": input, "tier": 1000, "old": 2_000_000, "new": 4_000_000},
            {"field": "contextWindowTokens", "old": 1_050_000, "new": 400_000},
        ]}])
    );
}

#[test]
fn new_models_labels_and_keys_are_safe() {
    let mut labelled = heron();
    labelled["label"] = json!("Heron");
    let new = registry(&[json!({"id": "north/crane"}), labelled]).replace("n-1", "n-2");
    let diff = diff(&line(REGISTRY, &registry(&[heron()])), &line(REGISTRY, &new));
    assert_eq!((summary(&diff).as_str(), json!(diff.added)), ("safe", json!(["north/crane"])));
}

#[test]
fn the_encryption_key_is_compared_by_its_bytes() {
    let old = line(KEY, ONE_KEY);
    assert_eq!(outcome(&old, &line(KEY, OTHER_KEY)), "breaks: the key");
    assert_eq!(outcome(&old, ""), "breaks: the key");
    assert_eq!(outcome(&old, &line(KEY, ONE_KEY.trim_end_matches('='))), "safe");
    assert_eq!(outcome("", &old), "safe");
}

#[test]
fn a_side_that_does_not_load_never_passes() {
    assert_eq!(outcome("OPENGENI_API_PORT=http", ""), "cannot tell: faulty-old-side");
    assert_eq!(outcome("", "OPENGENI_API_PORT=http"), "breaks: invalid-value");
}

#[test]
fn an_error_elsewhere_hides_no_model_and_one_in_the_registry_makes_none_up() {
    let repriced = line(PRICES, &prices("gpt-5.6-sol", 1)) + "OPENGENI_API_PORT=http";
    assert_eq!(outcome("", &repriced), "breaks: gpt-5.6-sol, invalid-value");
    let old = line(REGISTRY, &registry(&[heron()]));
    assert_eq!(outcome(&old, &old.replace("]'", "'")), "breaks: invalid-json");
}

#[test]
fn a_line_that_the_service_would_lose_never_passes() {
    let old = line(PRICES, &prices("gpt-5.6-sol", 1_000_000));
    assert_eq!(outcome(&old, &format!("\u{feff}{old}")), "cannot tell: unclear-line");
    assert_eq!(outcome(&format!("\u{feff}{old}"), &old), "cannot tell: unclear-line");
    assert_eq!(outcome(&old, &old.replace('\'', "")), "cannot tell: unclear-line");
    assert_eq!(outcome(&old, &old.replace('\n', "\r\n")), "cannot tell: unclear-line");
    assert_eq!(outcome("", &format!("{PRICES}=$OUTSIDE")), "cannot tell: unclear-line");
    let glued = "OPENGENI_SERVICE_NAME=a OPENGENI_WEB_SEARCH_ENABLED=false";
    assert_eq!(outcome("", glued), "cannot tell: unclear-line");
    assert!(outcome(&old, &old.replace('=', " ")).ends_with("env-syntax"));
    assert!(outcome(&old.replace('=', " "), "").starts_with("cannot tell: faulty-old-side"));
}

#[test]
fn an_unclear_line_that_stays_or_does_not_matter_is_no_alarm() {
    let unquoted = format!("{PRICES}={}\n", prices("gpt-5.6-sol", 1_000_000));
    assert_eq!(outcome(&unquoted, &format!("{unquoted}OPENGENI_API_PORT=81")), "safe");
    assert_eq!(outcome("", "OPENGENI_SERVICE_NAME=two words"), "safe");
    assert_eq!(outcome("", "\u{feff}OPENGENI_API_PORT=81\r\n"), "safe");
}
