//! The database's URL, as postgres.js 3.4 reads it for the API and the workers.

use opengeni_input::js;
use percent_encoding::percent_decode_str;
use url::{Url, form_urlencoded};

use super::{Shape, Verdict, shape, unusable};
use crate::database_url::DatabaseUrl;
use crate::names::*;
use crate::{Database, RlsStrategy};

const ESCAPE: &str =
    "percent-encode the password: %2F for /, %3F for ?, %23 for #, %40 for @ and %25 for %";
/// What the driver keeps for itself, and then what PostgreSQL lets a session set.
const PARAMETERS: &str = include_str!("database_parameters.txt");
const SESSION_KINDS: [&str; 5] =
    ["read-write", "read-only", "primary", "standby", "prefer-standby"];

pub(crate) const POSTGRES_URL: Shape =
    shape("a URL, such as `postgres://user:password@db:5432/opengeni`", |text, _| {
        let url = DatabaseUrl::split(text).ok_or(unusable("does not start with postgres://"))?;
        login(&url)?;
        let first = url.hosts.split(',').next().unwrap_or_default();
        unusable("has a host or port that the database driver cannot parse")
            .when(Url::parse(&js::trim(text).replacen(url.hosts, first, 1)).is_err())?;
        unusable("has an IPv6 address, which the database driver cuts short")
            .hint("use a host name")
            .when(first.starts_with('['))?;
        parameters(&url)
    });

/// The URL that the API and the workers connect with.
pub(crate) const RUNTIME_URL: Shape = shape(
    "a URL, such as `postgres://opengeni_app:password@db:5432/opengeni`",
    |text, settings| {
        POSTGRES_URL.judge(text, settings)?;
        let Database { rls_strategy, runtime_role, .. } = &settings.database;
        let is_forced = *rls_strategy == RlsStrategy::Force
            && Database::OPENGENI_RUNTIME_DATABASE_ROLE.is_in(settings.release);
        let Some(url) = DatabaseUrl::split(text).filter(|_| is_forced) else { return Ok(()) };
        // Without a user, PGUSER decides. Some poolers want `role.tenant` or `role@server`.
        let user = percent_decode_str(url.user).decode_utf8_lossy();
        let tenant = user.strip_prefix(js::trim(runtime_role));
        let is_role = tenant.is_some_and(|it| it.is_empty() || it.starts_with(['.', '@']));
        unusable("has another user than the runtime role, so the API and the workers refuse to start")
        .given(&[OPENGENI_RUNTIME_DATABASE_ROLE, OPENGENI_RLS_STRATEGY])
        .hint("connect as OPENGENI_RUNTIME_DATABASE_ROLE, which is opengeni_app by default; the owner's URL goes in OPENGENI_MIGRATIONS_DATABASE_URL")
        .when(!user.is_empty() && !is_role)
    },
);

fn login(url: &DatabaseUrl<'_>) -> Verdict {
    // Only a parameter's value has a reason to hold an `@` this late.
    let first_key = url.query.split('=').next().unwrap_or_default();
    unusable("has a `/`, `?` or `#` in its login, which ends the login there")
        .hint(ESCAPE)
        .when(url.path.contains('@') || first_key.contains('@'))?;
    unusable("has a `%` that starts no escape").hint(ESCAPE).when(!is_decodable(url.authority))?;
    // The driver splits a list of hosts off at the first `@`.
    let hosts = url.authority.split_once('@').map_or("", |(_, hosts)| hosts);
    unusable("has an `@` in its password, so the rest is read as hosts")
        .hint(ESCAPE)
        .when(hosts.contains(',') && hosts.contains('@'))
}

/// The driver sends each parameter that is not its own to the server, as a setting.
fn parameters(url: &DatabaseUrl<'_>) -> Verdict {
    for (name, value) in form_urlencoded::parse(url.query.as_bytes()) {
        let is_known = PARAMETERS.split_whitespace().any(|it| it.eq_ignore_ascii_case(&name));
        unusable("has a parameter that is sent to PostgreSQL, which then refuses the connection")
            .hint("remove those of other drivers, such as schema, pgbouncer, channel_binding and sslrootcert; a schema goes in OPENGENI_DB_SCHEMA")
            .when(!is_known && !name.contains('.') && !value.is_empty())?;
        unusable("has a target_session_attrs on which the database driver throws")
            .hint("remove it, or make it read-write")
            .when(name == "target_session_attrs" && !SESSION_KINDS.contains(&&*value))?;
    }
    Ok(())
}

/// Whether `decodeURIComponent` takes it.
fn is_decodable(text: &str) -> bool {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    text.split('%').skip(1).all(is_escape) && percent_decode_str(text).decode_utf8().is_ok()
}
