//! The environment that a sandbox starts with.
//!
//! A live sandbox refuses a change to it, so every service must build exactly the same one.

use opengeni_contracts::SandboxBackend;
use opengeni_input::{Env, Report, Set};

use crate::release::differences;
use crate::{Git, InvalidMcpUrl, Sandbox, Settings, WorkspaceId};

const DEFAULT_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const WRAPPER_DIR: &str = "OPENGENI_GIT_CLI_WRAPPER_DIR";
const GIT_IDENTITY: [&str; 4] =
    ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"];
const GITHUB_TOKENS: [&str; 2] = ["GH_TOKEN", "GITHUB_TOKEN"];
const AZURE_LOGIN: [&str; 9] = [
    "ARM_CLIENT_ID",
    "ARM_CLIENT_SECRET",
    "ARM_TENANT_ID",
    "ARM_SUBSCRIPTION_ID",
    "AZURE_CLIENT_ID",
    "AZURE_CLIENT_SECRET",
    "AZURE_TENANT_ID",
    "AZURE_SUBSCRIPTION_ID",
    "AZURE_AUTHORITY_HOST",
];

opengeni_input::keywords! {
    /// A set of credentials to pass into sandboxes.
    pub enum PreparationProfile {
        /// None.
        None = "none",
        /// An Azure service principal, and a login with it.
        Azure = "azure",
        /// A GitHub token and a git identity.
        Github = "github",
    }
}

impl PreparationProfile {
    fn variables(self) -> impl Iterator<Item = &'static str> {
        let groups: [&[&str]; 2] = match self {
            Self::None => [&[], &[]],
            Self::Azure => [&AZURE_LOGIN, &[]],
            Self::Github => [&GITHUB_TOKENS, &GIT_IDENTITY],
        };
        groups.into_iter().flatten().copied()
    }
}

impl Sandbox {
    /// The variables that may pass from the host: the profiles', then the allowlist's.
    pub fn variable_names(&self) -> Vec<&str> {
        let mut names = Set::default();
        for profile in &self.preparation_profiles {
            names.extend(profile.variables().map(|name| -> &str { name }));
        }
        names.extend(self.env_allowlist.iter().map(String::as_str));
        names.into_iter().collect()
    }

    /// The hooks to run when a sandbox starts.
    pub fn hooks(&self) -> &'static [&'static str] {
        if self.preparation_profiles.contains(&PreparationProfile::Azure) {
            &["azure-cli-login"]
        } else {
            &[]
        }
    }

    pub(crate) fn pass_through(&self, env: &Env, report: &mut Report) -> Env {
        let passed = |name| {
            env.read(name).map_err(|error| report.reject(error)).ok()?;
            Some((name, env.get(name).filter(|value| !value.is_empty())?))
        };
        self.variable_names().into_iter().filter_map(passed).collect()
    }
}

impl Git {
    /// Git's own variables for this identity. The committer defaults to the author.
    pub fn environment(&self) -> Env {
        let (name, email) = (self.author_name.as_ref(), self.author_email.as_ref());
        let values = [
            name,
            email,
            self.committer_name.as_ref().or(name),
            self.committer_email.as_ref().or(email),
        ];
        GIT_IDENTITY
            .into_iter()
            .zip(values)
            .filter_map(|(name, value)| Some((name, value?)))
            .collect()
    }
}

impl Settings {
    /// The host's values of [`Sandbox::variable_names`], as they were at load.
    pub fn passed_to_sandboxes(&self) -> &Env {
        &self.passed_to_sandboxes
    }

    /// The environment of a new sandbox. A workspace's variables win over the git identity, which
    /// wins over the host's; OpenGeni's own paths fill in what is still unset.
    ///
    /// It fails only where it needs the workspace's [`codemode_url`](Self::codemode_url).
    ///
    /// ```
    /// use opengeni_settings::{Env, Settings};
    ///
    /// let settings = Settings::load(&Env::from_iter([("OPENGENI_SANDBOX_BACKEND", "docker")]))?;
    /// let env = settings.sandbox_environment(&Env::from_iter([("PATH", "/bin")]), None)?;
    /// assert_eq!(env.get("PATH"), Some("/workspace/.opengeni/bin:/bin"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sandbox_environment(
        &self,
        workspace_variables: &Env,
        workspace: Option<&WorkspaceId>,
    ) -> Result<Env, InvalidMcpUrl> {
        let mut env = self.passed_to_sandboxes.clone();
        env.extend(self.git.environment().iter().chain(workspace_variables.iter()));

        let backend = self.sandbox.backend;
        let home = env.get("HOME").unwrap_or(backend.workspace_root()).to_owned();
        let own_file = |name| format!("{home}/.opengeni/{name}");
        let is_machine = backend == SandboxBackend::SelfHosted;
        let is_provisioned =
            !is_machine && !matches!(backend, SandboxBackend::None | SandboxBackend::Local);
        if is_provisioned || (is_machine && differences(self.release).sets_home_on_machines) {
            env.set("HOME", &home);
        }
        if is_provisioned {
            set_if_unset(&mut env, "OPENGENI_GIT_CREDENTIALS_DIR", &own_file("git-credentials"));
            set_if_unset(&mut env, "OPENGENI_GIT_TOKEN_FILE", &own_file("git-token"));
            set_if_unset(&mut env, WRAPPER_DIR, &own_file("bin"));
            let wrappers = env.get(WRAPPER_DIR).unwrap_or_default();
            env.set("PATH", put_first(wrappers, env.get("PATH").unwrap_or(DEFAULT_PATH)));
        }

        let has_codemode = differences(self.release).has_codemode
            && !is_machine
            && self.delegation_secret().is_some();
        let (file_variable, file, url_variable) = if has_codemode {
            ("OPENGENI_CODEMODE_TOKEN_FILE", "codemode-token", "OPENGENI_CODEMODE_URL")
        } else if self.toolspace.enabled {
            ("OPENGENI_TOOLSPACE_TOKEN_FILE", "toolspace-token", "OPENGENI_TOOLSPACE_URL")
        } else {
            return Ok(env);
        };
        set_if_unset(&mut env, file_variable, &own_file(file));
        if let Some(spec) = &self.toolspace.ogtool_package_spec {
            set_if_unset(&mut env, "OPENGENI_OGTOOL_PACKAGE_SPEC", spec);
        }
        if let Some(id) = workspace.filter(|_| env.get(url_variable).is_none()) {
            let url =
                if has_codemode { self.codemode_url(id)? } else { self.mcp_workspace_url(id) };
            env.set(url_variable, url.expose());
        }
        Ok(env)
    }
}

/// The name and address that commits fall back on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub struct GitIdentity<'a> {
    /// The name.
    pub name: &'a str,
    /// The email address.
    pub email: &'a str,
}

/// Adds what a sandbox with a repository needs: git asks a helper, never a person, for a password.
pub fn add_git_auth_pointers(env: &mut Env, fallback: Option<GitIdentity<'_>>) {
    env.set(
        "GIT_ASKPASS",
        format!("{}/.opengeni/askpass", env.get("HOME").unwrap_or("/workspace")),
    );
    env.set("GIT_TERMINAL_PROMPT", "0");
    let Some(GitIdentity { name, email }) = fallback else { return };
    for (variable, value) in GIT_IDENTITY.into_iter().zip([name, email, name, email]) {
        if env.get(variable).is_none_or(str::is_empty) {
            env.set(variable, value);
        }
    }
}

fn set_if_unset(env: &mut Env, name: &str, value: &str) {
    if env.get(name).is_none() {
        env.set(name, value);
    }
}

fn put_first(first: &str, path: &str) -> String {
    let others = path.split(':').filter(|entry| !entry.is_empty() && *entry != first);
    others.fold(first.to_owned(), |path, entry| path + ":" + entry)
}
