use opengeni_input::json::{Node, Read};
use opengeni_input::{Map, js};
use serde::Serialize;

/// What a second of a warm sandbox costs, in micros, by backend. A rate may have a fraction.
///
/// ```
/// use opengeni_pricing::WarmRates;
///
/// let rates: WarmRates = serde_json::from_str(r#"{"modal": 0.25}"#)?;
/// assert_eq!((rates.micros_per_second("modal"), rates.micros_per_second("docker")), (0.25, 0.0));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WarmRates(
    #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, Rate>"))]
    Map<String, f64>,
);

#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it is only described")]
enum Rate {
    Number(f64),
    Text(String),
}

impl WarmRates {
    /// Reads an object of rates, each a number or numeric text.
    pub fn read(table: Node<'_>) -> Self {
        let entries = table.named_entries().into_iter().flatten();
        Self(
            entries
                .filter_map(|(backend, node)| Some((backend.to_owned(), rate(node).ok()?)))
                .collect(),
        )
    }

    /// The rate of `backend`. One that is not listed is free.
    pub fn micros_per_second(&self, backend: &str) -> f64 {
        self.0.get(backend).copied().unwrap_or_default()
    }
}

fn rate(node: Node<'_>) -> Read<f64> {
    let rate = match node.as_text() {
        Some(text) => js::number(text).unwrap_or(f64::NAN),
        None => node.as_number().ok_or_else(|| node.wrong_type("a number"))?,
    };
    node.ensure((0.0..f64::INFINITY).contains(&rate), "must be a finite number, 0 or more")?;
    Ok(rate)
}

opengeni_input::deserialize_with_reader! {
    WarmRates => |table| Ok(WarmRates::read(table)),
}
