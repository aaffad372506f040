//! The database's URL, as postgres.js 3.4 reads it for the API and the workers.

use opengeni_input::{Diagnostic, js};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::codes;

const ESCAPE: &str =
    "percent-encode the password: %2F for /, %3F for ?, %23 for #, %40 for @ and %25 for %";
const SHAPE: &str = "write it as in postgres://user:password@host:5432/database";

/// Why the driver would throw, or connect somewhere else than was meant.
pub(super) fn fault(text: &str) -> Option<Diagnostic> {
    let fault = |predicate: &'static str, hint: &'static str| {
        Some(Diagnostic::new(&codes::UNUSABLE_TEXT, [], predicate).with_hint(hint))
    };
    let is_postgres = |(scheme, _): &(&str, &str)| {
        ["postgres", "postgresql"].iter().any(|known| known.eq_ignore_ascii_case(scheme))
    };
    let text = js::trim(text);
    let Some((_, rest)) = text.split_once("://").filter(is_postgres) else {
        return fault("does not start with postgres://", SHAPE);
    };
    let (authority, after) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    // Only a parameter's value has a reason to hold an `@` this late.
    let before_values = after.split_once('?').map_or(after, |(path, query)| {
        &after[..=path.len() + query.find('=').unwrap_or(query.len())]
    });
    if before_values.contains('@') {
        return fault("has a `/`, `?` or `#` in its login, which ends the login there", ESCAPE);
    }
    if !is_decodable(authority) {
        return fault("has a `%` that starts no escape", ESCAPE);
    }
    // The driver splits a list of hosts off at the first `@`, and parses the URL with the first host.
    let hosts = authority.split_once('@').map_or(authority, |(_, hosts)| hosts);
    let first = hosts.split(',').next().unwrap_or(hosts);
    if first != hosts && hosts.contains('@') {
        fault("has an `@` in its password, so the rest is read as hosts", ESCAPE)
    } else if Url::parse(&text.replacen(hosts, first, 1)).is_err() {
        fault("has a host or port that the database driver cannot parse", SHAPE)
    } else if first.starts_with('[') {
        fault("has an IPv6 address, which the database driver cuts short", "use a host name")
    } else {
        None
    }
}

/// Whether `decodeURIComponent` takes it.
fn is_decodable(text: &str) -> bool {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    text.split('%').skip(1).all(is_escape) && percent_decode_str(text).decode_utf8().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Under Bun 1.3.14, postgres.js 3.4.9 finds the login, hosts and database that each spells.
    #[test]
    fn what_the_driver_reads_as_meant_passes() {
        for url in [
            "postgres://a:b@h:5/d",
            "postgresql://h/d",
            "POSTGRES://h/d",
            "postgres:///d",
            "postgres://a:b@c@h/d",
            "postgres://a:%40@h/d",
            "postgres://a:b c@h/d",
            "postgres://a:[b]@h/d",
            "postgres://a:b,c@h/d",
            "postgres://a:b@h1:1,h2:2/d",
            "postgres://h/d?application_name=a@b",
            " postgres://h/d\n",
        ] {
            assert_eq!(fault(url), None, "{url}");
        }
    }

    /// The driver throws on the first group, and takes another host or database from the second.
    #[test]
    fn what_it_refuses_or_misreads_is_a_fault() {
        let refused = [
            "postgres://a:b/c?d@h:5432/app",
            "postgres://a:b#c@h/d",
            "postgres://a:b%zz@h/d",
            "postgres://a:100%@h/d",
            "postgres://a:%ff@h/d",
            "postgres://h:99999/d",
            "postgres://h:port/d",
            "postgres://a:b@/d?host=/var/run",
            "postgres://a:b@h h/d",
            "host=h user=u",
        ];
        let misread = [
            "postgres://a:12/c@h/app",
            "postgres://a:12#c@h/app",
            "postgres://a:12?c@h/app",
            "postgres://a:12/c=@h/app",
            "postgres://a:/b@h/d",
            "postgres://a:b@c/e@h/d",
            "postgres://a:b@c,d@h/d",
            "postgres://a:b@[::1]:5/d",
            "jdbc:postgresql://h/d",
            "db:5432",
        ];
        for url in refused.into_iter().chain(misread) {
            assert!(fault(url).is_some(), "{url}");
        }
    }
}
