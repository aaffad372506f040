//! Whether a server listens where its pod's probes and Service look for it.

use std::net::IpAddr;

use opengeni_config::Diagnostic;
use opengeni_config::settings::names::*;

use super::Workload;
use crate::codes::UNREACHABLE_PORT;
use crate::environment::Role;

impl Workload {
    pub(super) fn check_port(&self) -> Option<Diagnostic> {
        let pod = self.environment.pod.as_ref().filter(|pod| !pod.ports.is_empty())?;
        let api = &self.config().settings().api;
        // Under another image, it may be a service with a port of its own.
        let has_our_image = pod.image.as_ref().is_some_and(|it| it.text.contains("opengeni"));
        let (name, port) = match pod.role {
            Role::Api => (OPENGENI_API_PORT, api.port),
            Role::Worker if has_our_image => (OPENGENI_WORKER_HTTP_PORT, api.worker_port),
            Role::Worker | Role::Auxiliary => return None,
        };
        let is_known =
            !self.is_rejected(name) && self.supplier(name).or(self.may_supply(name)).is_none();
        if is_known && !pod.ports.contains(&port) {
            let predicate = format!("is {port}, which is none of the container's ports");
            return Some(Diagnostic::new(&UNREACHABLE_PORT, [name], predicate));
        }
        let is_loopback =
            api.host == "localhost" || api.host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        let predicate = "is a loopback address, which nothing outside the pod can reach";
        (is_loopback && pod.role == Role::Api)
            .then(|| Diagnostic::new(&UNREACHABLE_PORT, [OPENGENI_API_HOST], predicate))
    }
}
