use opengeni_input::json::Node;
use opengeni_input::{Map, codes, js};
use serde::{Deserialize, Serialize};

/// What a second of a warm sandbox costs, in micros, by backend. A rate may have a fraction.
///
/// ```
/// use opengeni_input::json;
/// use opengeni_pricing::WarmRates;
///
/// let rates = json::read(r#"{"modal": 0.25}"#, WarmRates::read).into_result()?;
/// assert_eq!((rates.micros_per_second("modal"), rates.micros_per_second("docker")), (0.25, 0.0));
/// # Ok::<(), opengeni_input::Report>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WarmRates(
    #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, Rate>"))]
    Map<String, f64>,
);

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "must be a number")]
enum Rate {
    Number(f64),
    Text(String),
}

impl WarmRates {
    /// Reads an object of rates, each a number or numeric text.
    pub fn read(table: Node<'_>) -> Self {
        let rate = |(backend, node): (&str, Node<'_>)| {
            let number = match node.parse()? {
                Rate::Number(number) => Some(number),
                Rate::Text(text) => js::number(&text),
            };
            let rate = number.filter(|rate| (0.0..f64::INFINITY).contains(rate));
            if rate.is_none() {
                node.flag(&codes::INVALID_FIELD, "must be a finite number, 0 or more");
            }
            Some((backend.to_owned(), rate?))
        };
        Self(table.named_entries().filter_map(rate).collect())
    }

    /// The rate of `backend`. One that is not listed is free.
    pub fn micros_per_second(&self, backend: &str) -> f64 {
        self.0.get(backend).copied().unwrap_or_default()
    }
}
