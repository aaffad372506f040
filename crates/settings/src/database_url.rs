//! The database's URL, cut up as postgres.js 3.4 does for the API and the workers.

use opengeni_input::js;

/// The parts are as written, with their escapes.
pub(crate) struct DatabaseUrl<'a> {
    /// The login and the hosts.
    pub(crate) authority: &'a str,
    pub(crate) user: &'a str,
    /// One `host:port`, or several between commas.
    pub(crate) hosts: &'a str,
    /// All that follows the hosts, up to the query.
    pub(crate) path: &'a str,
    pub(crate) query: &'a str,
}

impl<'a> DatabaseUrl<'a> {
    /// `None` if the scheme is not that of PostgreSQL.
    pub(crate) fn split(text: &'a str) -> Option<Self> {
        let (scheme, rest) = js::trim(text).split_once("://")?;
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_at(rest.find(['/', '#']).unwrap_or(rest.len()));
        let (login, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
        let user = login.split_once(':').map_or(login, |(user, _)| user);
        let is_postgres =
            ["postgres", "postgresql"].iter().any(|it| it.eq_ignore_ascii_case(scheme));
        is_postgres.then_some(Self { authority, user, hosts, path, query })
    }

    /// The servers and the database, in one spelling. The database defaults to the user's name.
    pub(crate) fn location(&self) -> String {
        let hosts: Vec<_> = self.hosts.split(',').map(|it| it.trim_end_matches(":5432")).collect();
        let database = self.path.strip_prefix('/').filter(|name| !name.is_empty());
        format!("{}/{}", hosts.join(",").to_ascii_lowercase(), database.unwrap_or(self.user))
    }
}
