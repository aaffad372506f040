//! `temporal ping`, against `temporal server start-dev` on loopback.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::Desk;

/// Stopped when dropped.
struct DevServer(Child);

impl Drop for DevServer {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
#[ignore = "needs the Temporal CLI on PATH"]
fn ping_describes_the_namespace_or_names_the_cause() {
    let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [port, http, metrics] = listeners.map(|it| it.local_addr().unwrap().port());
    let flags = format!(
        "server start-dev --headless --ip 127.0.0.1 --port {port} --http-port {http} \
         --metrics-port {metrics} --disable-config-file --disable-config-env \
         --dynamic-config-value frontend.enableServerVersionCheck=false"
    );
    let mut temporal = Command::new("temporal");
    temporal
        .args(flags.split(' '))
        .env("TEMPORAL_VERSION_CHECK_DISABLED", "1")
        .stdout(Stdio::null());
    let _server = DevServer(temporal.spawn().unwrap());

    let desk = Desk::empty();
    desk.write("a.env", format!("OPENGENI_TEMPORAL_HOST=127.0.0.1:{port}"));
    desk.write("b.env", "OPENGENI_TEMPORAL_NAMESPACE=absent");
    let is_up = (0..100).any(|_| {
        sleep(Duration::from_millis(200));
        desk.run("temporal ping --env-file a.env").status == 0
    });
    assert!(is_up, "the dev server did not answer");

    let run = desk.run("temporal ping --env-file a.env");
    assert!(
        run.stdout.starts_with(&format!("Reached 127.0.0.1:{port} in clear")),
        "{}",
        run.stdout
    );
    assert_eq!(desk.json("temporal ping --env-file a.env")["namespace"]["name"], "default");

    let run = desk.run("temporal ping --env-file a.env --env-file b.env");
    assert!(run.status == 1 && run.stderr.contains("namespace"), "{}", run.stderr);
}
