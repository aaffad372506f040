//! The NATS bus, and the machines that reach it from outside.

use std::net::Ipv6Addr;

use opengeni_input::js;

use super::{Shape, Verdict, is_made_of, needs, shape, unusable};
use crate::names::*;

/// nats.js 2.29 takes the text as one server, drops its scheme and speaks plain NATS or TLS.
pub(crate) const NATS_URL: Shape = shape("one server, such as `nats://bus:4222`", |text, _| {
    unusable("has a login, which the client cannot use")
        .hint("put it in OPENGENI_SELFHOSTED_NATS_CONTROL_USER and OPENGENI_SELFHOSTED_NATS_CONTROL_PASSWORD")
        .when(text.contains('@'))?;
    one_server(text, &["nats", "tls", "tcp"])
});

pub(crate) const MACHINES_NATS_URL: Shape =
    shape("one server, such as `wss://bus.north.example`", |text, _| {
        one_server(text, &["nats", "tls", "ws", "wss"])
    });

pub(crate) const RELAY_URL: Shape =
    shape("one server, such as `wss://relay.example`", |text, _| {
        one_server(text, &["ws", "wss", "http", "https"])
    });

fn one_server(text: &str, schemes: &[&str]) -> Verdict {
    let text = js::trim(text);
    unusable("is a list, and OpenGeni passes it on as one address").when(text.contains(','))?;
    let (scheme, address) = text.split_once("://").unwrap_or(("", text));
    unusable("has the scheme of a protocol that the client does not speak")
        .when(!scheme.is_empty() && !schemes.iter().any(|it| it.eq_ignore_ascii_case(scheme)))?;
    let parses = js::url(&format!("http://{address}")).is_some();
    unusable("has a host or port that the client cannot parse")
        .when(!parses && address.parse::<Ipv6Addr>().is_err())
}

pub(crate) const CONTROL_LOGIN: Shape =
    shape("text, with both a user and a password set", |_, _| {
        let login =
            &[OPENGENI_SELFHOSTED_NATS_CONTROL_USER, OPENGENI_SELFHOSTED_NATS_CONTROL_PASSWORD];
        Err(needs(login, "is not set, so the services connect to NATS with no login at all"))
    });

pub(crate) const CALLOUT: Shape = shape("text, with a seed, a user and a password set", |_, _| {
    let parts = &[
        OPENGENI_SELFHOSTED_NATS_CALLOUT_ACCOUNT_SEED,
        OPENGENI_SELFHOSTED_NATS_CALLOUT_USER,
        OPENGENI_SELFHOSTED_NATS_CALLOUT_PASSWORD,
    ];
    Err(needs(parts, "is not set, so nothing answers the auth callout and no machine connects"))
});

pub(crate) const ACCOUNT_SEED: Shape =
    shape("58 characters that start with `SA`", |text, settings| {
        let seed = js::trim(text);
        unusable("is not an account's seed, so no machine's login can be signed")
            .when(!seed.starts_with("SA") || seed.len() != 58 || !is_made_of(seed, ""))?;
        CALLOUT.judge(text, settings)
    });

pub(crate) const ENROLMENT: Shape = shape("true or false", |_, settings| {
    // On a developer's machine, the script that starts the stack supplies both.
    let is_on = settings.self_hosted.enabled && settings.service.is_deployed();
    needs(&[OPENGENI_ENROLLMENT_SIGNING_SECRET], "is not set, so no machine can enrol")
        .given(&[OPENGENI_DELEGATION_SECRET])
        .when(is_on && settings.enrollment_signing_secret().is_none())?;
    needs(&[OPENGENI_SELFHOSTED_NATS_URL], "is not set, so a machine has nowhere to connect")
        .when(is_on)
});
