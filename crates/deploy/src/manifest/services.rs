//! The variables that the kubelet adds to a pod for each Service of its namespace.

use opengeni_config::input::Map;
use opengeni_config::input::text::quote;
use opengeni_config::settings::Variable;

use super::namespaces::ByNamespace;
use super::objects::{Object, Objects};
use crate::environment::{Identity, Origin, Value, WrittenIn};

/// Stands for the address that the cluster assigns. It is reserved for documentation.
const SOME_ADDRESS: &str = "192.0.2.1";

/// The longest name that Kubernetes allows a Service.
const MAX_NAME_BYTES: usize = 63;

pub(super) struct Services<'a>(Map<String, ByNamespace<'a, Link>>);

pub(super) struct Link {
    /// With [`SOME_ADDRESS`] in it, unless the Service names its own.
    text: String,
    /// The Service, if the text has an address that it has yet to be given.
    unassigned: Option<String>,
    pub(super) origin: Origin,
}

impl<'a> Services<'a> {
    pub(super) fn of(objects: &'a Objects) -> Self {
        let mut links = Map::<_, ByNamespace<'_, _>>::default();
        for object in objects.iter().filter(|it| it.kind == "Service") {
            let service = object.name();
            let spec = |key| object.root.at(&["spec", key]).text().filter(|it| !it.is_empty());
            let has_address =
                spec("clusterIP") != Some("None") && spec("type") != Some("ExternalName");
            if !has_address || service.len() > MAX_NAME_BYTES {
                continue;
            }
            let place = object.place(object.root.at(&["metadata", "name"]));
            for (name, text) in
                variables(object, service, spec("clusterIP").unwrap_or(SOME_ADDRESS))
            {
                let unassigned =
                    text.contains(SOME_ADDRESS).then(|| format!("Service {}", quote(service)));
                let origin = Origin::new(place.clone(), WrittenIn::Service);
                links
                    .entry(name)
                    .or_default()
                    .insert(object.namespace(), Link { text, unassigned, origin });
            }
        }
        Self(links)
    }

    pub(super) fn link(&self, name: &str, namespace: Option<&'a str>) -> Option<&Link> {
        self.0.get(name)?.seen_from(namespace)
    }

    /// The links that have the name of a setting. The others matter only to a `$(NAME)`.
    pub(super) fn settings(
        &self,
        namespace: Option<&'a str>,
    ) -> impl Iterator<Item = (&str, &Link)> {
        Variable::all().filter_map(move |it| Some((it.name, self.link(it.name, namespace)?)))
    }
}

impl Link {
    /// What a `$(NAME)` stands for.
    pub(super) fn value(&self) -> Value {
        match &self.unassigned {
            Some(service) => Value::unseen(service, Identity::of((service, &self.text))),
            None => self.example(),
        }
    }

    /// Text that a setting takes or refuses as it will the real value.
    pub(super) fn example(&self) -> Value {
        Value::of(&self.text)
    }
}

fn variables(object: &Object, service: &str, address: &str) -> Vec<(String, String)> {
    let capitals = |name: &str| name.replace('-', "_").to_uppercase();
    let service = capitals(service);
    let mut variables = vec![(format!("{service}_SERVICE_HOST"), address.to_owned())];
    for (index, port) in object.root.at(&["spec", "ports"]).items().iter().enumerate() {
        let number = port.field("port");
        let protocol = port.at(&["protocol"]).text().unwrap_or("TCP");
        let (scheme, own) =
            (protocol.to_lowercase(), format!("PORT_{number}_{}", capitals(protocol)));
        let url = format!("{scheme}://{address}:{number}");
        let mut add =
            |name: &str, text: &str| variables.push((format!("{service}_{name}"), text.to_owned()));
        if index == 0 {
            add("SERVICE_PORT", number);
            add("PORT", &url);
        }
        if let Some(name) = port.at(&["name"]).text() {
            add(&format!("SERVICE_PORT_{}", capitals(name)), number);
        }
        add(&own, &url);
        add(&format!("{own}_PROTO"), &scheme);
        add(&format!("{own}_PORT"), number);
        add(&format!("{own}_ADDR"), address);
    }
    variables
}
