//! Secrets, and the keys and ids that vendors issue.

use opengeni_input::js;

use super::{ANY, Shape, Verdict, fault, is_made_of, needs, shape, unusable};
use crate::formats::switch;
use crate::names::*;
use crate::{Settings, codes};

const SHORTEST_SECRET: usize = 16;

/// Loading has already decoded it.
pub(crate) const AES_KEY: Shape =
    Shape { takes: "32 bytes in base64", generator: Some("openssl rand -base64 32"), ..ANY };

/// The switch of a feature that stores people's credentials.
pub(crate) const STORES_CREDENTIALS: Shape = shape("true or false", |text, settings| {
    needs(&[OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY], "is not set, so no connection can be stored")
        .hint("set it to the output of `openssl rand -base64 32`")
        .when(switch(text) == Some(true) && settings.service.is_deployed())
});

pub(crate) const SECRET: Shape = shape("text with no whitespace around it", |text, _| {
    fault(&codes::PADDED_SECRET, "starts or ends with whitespace or a line end")
        .when(js::trim(text) != text)
});

/// A secret that the operator makes up, and that is trimmed before use.
pub(crate) const TRIMMED_SIGNING_SECRET: Shape = made_up(|text, settings| {
    fault(&codes::SHORT_SECRET, "is short enough to guess")
        .given(&[OPENGENI_ENVIRONMENT])
        .when(text.len() < SHORTEST_SECRET && settings.service.is_deployed())
});

pub(crate) const SIGNING_SECRET: Shape = made_up(|text, settings| {
    SECRET.judge(text, settings)?;
    TRIMMED_SIGNING_SECRET.judge(text, settings)
});

pub(crate) const ACCESS_KEY: Shape = made_up(|text, settings| {
    SIGNING_SECRET.judge(text, settings)?;
    fits_in_a_header(text)
});

const fn made_up(rules: fn(&str, &Settings) -> Verdict) -> Shape {
    let takes = "16 or more random characters";
    Shape { takes, generator: Some("openssl rand -hex 32"), rules }
}

pub(crate) const TOKEN: Shape =
    shape("a key or token alone, without `Bearer`", |text, settings| {
        SECRET.judge(text, settings)?;
        unusable("starts with `Bearer`, which is no part of the key, so every call is refused")
            .when(starts_with_bearer(text))?;
        fits_in_a_header(text)
    });

pub(super) fn starts_with_bearer(text: &str) -> bool {
    text.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("bearer "))
}

fn fits_in_a_header(text: &str) -> Verdict {
    unusable("has a character that cannot go in a header, so every call fails")
        .when(text.contains(|c| matches!(c, '\0' | '\r' | '\n' | '\u{100}'..)))
}

pub(crate) const HEADERS: Shape = shape("headers, such as `x-team=ops,x-key=k1`", |text, _| {
    for header in text.split(',').filter(|it| !js::is_blank(it)) {
        let (name, value) = header.split_once('=').unwrap_or((header, ""));
        unusable("has an entry that is not `name=value`, so no trace is accepted")
            .when(!header.contains('=') || !is_header_name(js::trim(name)))?;
        unusable("has `%20` after a scheme, which OpenGeni does not decode")
            .hint("write a plain space")
            .when(["Basic%20", "Bearer%20"].iter().any(|it| js::trim(value).starts_with(it)))?;
        fits_in_a_header(js::trim(value))?;
    }
    Ok(())
});

pub(crate) fn is_header_name(name: &str) -> bool {
    is_made_of(name, "!#$%&'*+-.^_`|~")
}

/// A vendor's credential, unless its prefix shows it to be one of that vendor's `others`.
/// A missing prefix proves nothing, as mocks and proxies take any text.
fn none_of(others: &[&str], text: &str, settings: &Settings) -> Verdict {
    unusable("has the prefix of another of the vendor's keys or ids, so it is refused")
        .when(others.iter().any(|prefix| text.starts_with(prefix)))?;
    TOKEN.judge(text, settings)
}

/// OpenGeni cannot be pointed at a mock of Stripe, so a deployment needs the real thing.
fn from_stripe(prefixes: &[&str], text: &str, settings: &Settings) -> Verdict {
    let is_right = prefixes.iter().any(|prefix| text.starts_with(prefix));
    let is_another = ["sk_", "rk_", "pk_", "whsec_", "we_"].iter().any(|it| text.starts_with(it));
    TOKEN.judge(text, settings)?;
    unusable("is not that kind of key from Stripe, so payments fail")
        .when(!is_right && (is_another || settings.service.is_deployed()))
}

pub(crate) const STRIPE_KEY: Shape =
    shape("a key that starts with `sk_` or `rk_`", |text, settings| {
        from_stripe(&["sk_", "rk_"], text, settings)
    });

pub(crate) const STRIPE_WEBHOOK: Shape =
    shape("a secret that starts with `whsec_`", |text, settings| {
        from_stripe(&["whsec_"], text, settings)
    });

pub(crate) const STRIPE_PRODUCT: Shape =
    shape("a product's id, such as `prod_N4x1`", |text, settings| {
        none_of(&["price_"], text, settings)
    });

pub(crate) const MODAL_ID: Shape = shape("an id that starts with `ak-`", |text, settings| {
    none_of(&["as-", "wk-"], text, settings)
});

pub(crate) const MODAL_SECRET: Shape =
    shape("a secret that starts with `as-`", |text, settings| {
        none_of(&["ak-", "ws-"], text, settings)
    });

pub(crate) const SLACK_SECRET: Shape = shape("the app's secret, not a token", |text, settings| {
    none_of(&["xox", "xapp-"], text, settings)
});

pub(crate) const TRIMMED_SLACK_SECRET: Shape =
    shape(SLACK_SECRET.takes, |text, settings| SLACK_SECRET.judge(js::trim(text), settings));

pub(crate) const POSTHOG_KEY: Shape = shape("a key that starts with `phc_`", |text, settings| {
    none_of(&["phx_"], text, settings)?;
    needs(&[OPENGENI_ANALYTICS_POSTHOG_HOST], "is not set, so PostHog's key is ignored")
        .given(&[OPENGENI_ANALYTICS_ENABLED])
        .when(settings.analytics.enabled)
});

pub(crate) const GITHUB_APP_ID: Shape = shape("the app's number, such as `12345`", |text, _| {
    // GitHub also takes the client id as a token's issuer.
    let text = js::trim(text);
    unusable("is not a number, so GitHub refuses the app's tokens")
        .when(text.parse::<u64>().is_err() && !text.starts_with("Iv"))?;
    whole_github_app()
});

pub(crate) const GITHUB_SLUG: Shape =
    shape("the end of the app's URL, such as `north`", |text, _| {
        unusable("is not a slug, so the link that installs the app is not found")
            .when(!is_made_of(js::trim(text), "._-"))?;
        whole_github_app()
    });

fn whole_github_app() -> Verdict {
    let parts = &[
        OPENGENI_GITHUB_APP_ID,
        OPENGENI_GITHUB_CLIENT_ID,
        OPENGENI_GITHUB_CLIENT_SECRET,
        OPENGENI_GITHUB_APP_SLUG,
        OPENGENI_GITHUB_APP_PRIVATE_KEY,
    ];
    Err(needs(parts, "is not set, so the GitHub App counts as not configured"))
}

pub(crate) const RSA_KEY: Shape = shape(r"a PEM file, whose line ends may be `\n`", |text, _| {
    let key = js::trim(text).replace(r"\n", "\n");
    let is_whole = if let Some(rest) = key.strip_prefix("-----BEGIN RSA PRIVATE KEY-----") {
        // OpenSSL reads this kind, line by line.
        rest.starts_with(['\r', '\n']) && rest.contains("\n-----END RSA PRIVATE KEY-----")
    } else if let Some(rest) = key.strip_prefix("-----BEGIN PRIVATE KEY-----") {
        !rest.is_empty()
    } else {
        return Err(unusable("is not a private key in PEM, so no repository can be reached"));
    };
    unusable("is cut short or has lost its line ends, so no repository can be reached")
        .when(!is_whole || key.contains('\\'))
});
