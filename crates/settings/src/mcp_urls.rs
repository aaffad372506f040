//! Where OpenGeni's own MCP server is reached, by sandboxes and by workers.

use std::fmt;
use std::str::FromStr;

use opengeni_contracts::SandboxBackend;
use opengeni_input::{UrlText, text};
use url::{Url, quirks};

use crate::release::differences;
use crate::{McpServer, Settings};

pub(crate) const OWN_ID: &str = "opengeni";
pub(crate) const FILES_ID: &str = "files";
pub(crate) const DOCUMENTS_ID: &str = "docs";
const PLACEHOLDER: &str = "{workspaceId}";

/// A workspace's id. It is one plain path segment, so it cannot steer a URL elsewhere.
///
/// ```
/// use opengeni_settings::WorkspaceId;
///
/// assert_eq!("7d1f0c52".parse::<WorkspaceId>()?.to_string(), "7d1f0c52");
/// assert!("../admin".parse::<WorkspaceId>().is_err());
/// # Ok::<(), opengeni_settings::InvalidWorkspaceId>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkspaceId(String);

/// Text that is not a [`WorkspaceId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a workspace id must be one or more letters, digits, `-` and `_`")]
#[non_exhaustive]
pub struct InvalidWorkspaceId;

impl FromStr for WorkspaceId {
    type Err = InvalidWorkspaceId;

    fn from_str(id: &str) -> Result<Self, InvalidWorkspaceId> {
        text::is_slug(id).then(|| Self(id.to_owned())).ok_or(InvalidWorkspaceId)
    }
}

impl fmt::Display for WorkspaceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl AsRef<str> for WorkspaceId {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// `OPENGENI_MCP_URL` has a shape from which no Codemode URL follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the path of OPENGENI_MCP_URL must end in /mcp, for Codemode's address to follow from it")]
#[non_exhaustive]
pub struct InvalidMcpUrl;

impl Settings {
    /// Where sandboxes reach OpenGeni's own MCP server. It usually has `{workspaceId}` in it.
    pub fn mcp_base_url(&self) -> UrlText {
        self.or_loopback(self.mcp.url.as_ref())
    }

    /// Where sandboxes reach it for one workspace.
    pub fn mcp_workspace_url(&self, workspace: &WorkspaceId) -> UrlText {
        for_workspace(&self.mcp_base_url(), workspace)
    }

    /// Where workers reach it. Release 0.6.9 has one address for workers and sandboxes.
    pub fn mcp_internal_base_url(&self) -> UrlText {
        if differences(self.release).has_internal_mcp_url {
            self.or_loopback(self.mcp.internal_url.as_ref())
        } else {
            self.mcp_base_url()
        }
    }

    /// Where workers reach it for one workspace.
    pub fn mcp_internal_workspace_url(&self, workspace: &WorkspaceId) -> UrlText {
        for_workspace(&self.mcp_internal_base_url(), workspace)
    }

    /// The URL that a worker calls for one of [`mcp_servers`](Self::mcp_servers), in one workspace.
    ///
    /// Only OpenGeni's own three servers get the workspace's id. The worker calls any other as it
    /// is written, even with `{workspaceId}` in it.
    ///
    /// ```
    /// use opengeni_settings::{Env, Settings};
    ///
    /// let settings = Settings::load(&Env::default())?;
    /// let docs = &settings.mcp_servers()[2];
    /// assert_eq!(
    ///     settings.mcp_server_url(docs, &"w1".parse()?).expose(),
    ///     "http://127.0.0.1:8000/v1/workspaces/w1/mcp/docs",
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mcp_server_url(&self, server: &McpServer, workspace: &WorkspaceId) -> UrlText {
        let is_template = server.url.expose().contains(PLACEHOLDER);
        let is_own = [OWN_ID, FILES_ID, DOCUMENTS_ID].contains(&server.id.as_str())
            && (is_template || self.is_own_address(&server.url));
        if !is_own {
            return server.url.clone();
        }
        if is_template && !differences(self.release).has_internal_mcp_url {
            return for_workspace(&server.url, workspace);
        }
        let base = self.mcp_internal_workspace_url(workspace);
        match base.parse() {
            Some(url) if differences(self.release).mcp_subpaths.contains(&server.id.as_str()) => {
                String::from(joined(url, &server.id)).into()
            }
            Some(url) => String::from(url).into(),
            None => base,
        }
    }

    /// Where programs in a sandbox call tools, in release 0.18.0.
    pub fn codemode_url(&self, workspace: &WorkspaceId) -> Result<UrlText, InvalidMcpUrl> {
        if self.mcp.url.is_some() {
            let mut url = self.mcp_workspace_url(workspace).parse().ok_or(InvalidMcpUrl)?;
            let path =
                format!("{}/codemode", url.path().strip_suffix("/mcp").ok_or(InvalidMcpUrl)?);
            quirks::set_pathname(&mut url, &path);
            return Ok(String::from(url).into());
        }
        let on_host = |host| UrlText::from(format!("http://{host}:{}", self.api.port));
        let origin = match (self.sandbox.backend, &self.service.public_base_url) {
            (SandboxBackend::Docker, _) => on_host("host.docker.internal"),
            (SandboxBackend::Local, _) | (_, None) => on_host("127.0.0.1"),
            (_, Some(public)) => public.clone(),
        };
        let origin = origin.parse().ok_or(InvalidMcpUrl)?;
        Ok(without_query(joined(origin, &format!("v1/workspaces/{workspace}/codemode"))))
    }

    fn or_loopback(&self, url: Option<&UrlText>) -> UrlText {
        let loopback = || format!("http://127.0.0.1:{}{}", self.api.port, mcp_path(PLACEHOLDER));
        url.cloned().unwrap_or_else(|| loopback().into())
    }

    /// Whether `url` is the address of OpenGeni's own server, or of one that is served under it.
    fn is_own_address(&self, url: &UrlText) -> bool {
        let Some(url) = url.parse().map(normalised) else { return false };
        let internal = self.mcp_internal_base_url();
        let mut bases = self.mcp.url.iter().chain([&internal]).filter_map(UrlText::parse);
        bases.any(|base| {
            let under = differences(self.release)
                .mcp_subpaths
                .iter()
                .map(|path| joined(base.clone(), path));
            under.chain([base.clone()]).any(|own| normalised(own) == url)
        })
    }
}

fn mcp_path(workspace: &str) -> String {
    format!("/v1/workspaces/{workspace}/mcp")
}

fn for_workspace(base: &UrlText, WorkspaceId(id): &WorkspaceId) -> UrlText {
    match base.parse().filter(|_| !base.expose().contains(PLACEHOLDER)) {
        Some(mut url) => {
            quirks::set_pathname(&mut url, &mcp_path(id));
            without_query(url)
        }
        None => base.expose().replace(PLACEHOLDER, id).into(),
    }
}

fn joined(mut url: Url, path: &str) -> Url {
    let path = format!("{}/{path}", url.path().trim_end_matches('/'));
    quirks::set_pathname(&mut url, &path);
    url
}

fn without_query(mut url: Url) -> UrlText {
    quirks::set_search(&mut url, "");
    quirks::set_hash(&mut url, "");
    String::from(url).into()
}

/// Without its fragment, or any `/` at the end of its path.
fn normalised(mut url: Url) -> Url {
    let path = url.path().trim_end_matches('/').to_owned();
    quirks::set_pathname(&mut url, &path);
    quirks::set_hash(&mut url, "");
    url
}
