//! The variables that the kubelet adds to a pod for each Service of its namespace.

use super::namespaces::Namespaced;
use super::objects::Objects;
use super::yaml::Yaml;
use crate::environment::{Assignment, Identity, Origin, Value, WrittenIn};

/// Stands for the address that the cluster assigns, so that a setting takes or refuses the text as
/// it will the real one. It is reserved for documentation.
const SOME_ADDRESS: &str = "192.0.2.1";

/// The longest name that Kubernetes allows a Service.
const MAX_NAME_BYTES: usize = 63;

/// The variables, by their name.
pub(super) type Links<'a> = Namespaced<'a, String, Assignment>;

pub(super) fn links<'a>(objects: &Objects<'a>) -> Links<'a> {
    let mut links = Links::new();
    for service in objects.current.values().filter(|it| it.kind == "Service") {
        let spec = service.root.get("spec");
        let address = spec.get("clusterIP").non_empty().unwrap_or(SOME_ADDRESS);
        let has_address = address != "None" && spec.field("type") != "ExternalName";
        if !has_address || service.name.len() > MAX_NAME_BYTES {
            continue;
        }
        let place = service.place(service.root.get("metadata").get("name"));
        let origin = Origin::new(place, WrittenIn::Service);
        for_each_link(spec, address, |suffix, text| {
            let name = format!("{}_{suffix}", service.name).replace('-', "_").to_uppercase();
            let link = Assignment { value: Value::of(text), origin: origin.clone() };
            links.namesakes(name).insert(service.namespace, link);
        });
    }
    links
}

/// What `$(name)` stands for if it is a Service's variable, given the `link` of that name.
pub(super) fn referent(name: &str, link: Option<&Assignment>) -> Option<Value> {
    // The API server's Service is linked into every pod.
    let is_built_in =
        name.starts_with("KUBERNETES_SERVICE_") || name.starts_with("KUBERNETES_PORT");
    match link.and_then(|it| it.value.text()) {
        Some(text) if !text.contains(SOME_ADDRESS) => Some(Value::of(text)),
        None if !is_built_in => None,
        text => Some(Value::unseen("a Service", Identity::of((name, text)))),
    }
}

/// Calls `add` with what follows the Service's name in each variable's, and with its text.
fn for_each_link(spec: &Yaml, address: &str, mut add: impl FnMut(&str, &str)) {
    add("SERVICE_HOST", address);
    for (index, port) in spec.get("ports").items().iter().enumerate() {
        let number = port.field("port");
        let protocol = port.get("protocol").text().unwrap_or("TCP").to_lowercase();
        let url = format!("{protocol}://{address}:{number}");
        if index == 0 {
            add("SERVICE_PORT", number);
            add("PORT", &url);
        }
        if let Some(name) = port.get("name").text() {
            add(&format!("SERVICE_PORT_{name}"), number);
        }
        for (part, text) in
            [("", &*url), ("_PROTO", &protocol), ("_PORT", number), ("_ADDR", address)]
        {
            add(&format!("PORT_{number}_{protocol}{part}"), text);
        }
    }
}
