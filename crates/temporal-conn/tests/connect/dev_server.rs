use std::process::{Child, Command, Stdio};

use opengeni_settings::{Env, StartupRetry};

/// `temporal server start-dev` on loopback, stopped when dropped.
pub(crate) struct DevServer {
    pub(crate) port: u16,
    process: Child,
}

impl DevServer {
    pub(crate) async fn start() -> Self {
        let port = free_port();
        let flags = format!(
            "server start-dev --headless --ip 127.0.0.1 --port {port} --http-port {} --metrics-port {} \
             --disable-config-file --disable-config-env \
             --dynamic-config-value frontend.enableServerVersionCheck=false",
            free_port(),
            free_port(),
        );
        let process = Command::new("temporal")
            .args(flags.split(' '))
            .env("TEMPORAL_VERSION_CHECK_DISABLED", "1")
            .stdout(Stdio::null())
            .spawn()
            .expect("`temporal` should be on PATH");
        let server = Self { port, process };

        let patience =
            Env::from_iter([("OPENGENI_STARTUP_DEPENDENCY_RETRY_INITIAL_DELAY_MS", "100")]);
        let retry = StartupRetry::load(&patience).unwrap();
        retry.run(|| crate::ping(port, &[]), tokio::time::sleep, |_| {}).await.unwrap();
        server
    }
}

impl Drop for DevServer {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

pub(crate) fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}
