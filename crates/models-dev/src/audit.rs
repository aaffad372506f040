//! Compares a catalog's prices and windows with the source's.

use std::collections::BTreeMap;
use std::rc::Rc;

use opengeni_config::catalog::{Catalog, Model, Provider, Tariff};
use opengeni_config::input::Map;
use opengeni_config::pricing::{Rate, Rates, Schedule, Tier};
use serde::Serialize;

use crate::names::{UrlKey, registry_id};
use crate::price::Converter;
use crate::source::PriceSource;

/// How a catalog compares with the source.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Audit<'a> {
    /// How many models' prices were compared.
    pub compared: usize,
    /// Each figure that differs. Margins are the operator's own business, and are not compared.
    pub differences: Vec<Difference<'a>>,
    /// The models whose prices could not be compared.
    pub unmatched: Vec<Unmatched<'a>>,
}

opengeni_config::input::keywords! {
    /// What is compared.
    pub enum Figure {
        /// The context window, in tokens.
        Window = "window",
        /// The rate for input, in micros per million tokens.
        Input = "input",
        /// The rate for cached input.
        CachedInput = "cached input",
        /// The rate for output.
        Output = "output",
    }
}

/// A figure that differs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference<'a> {
    /// The model's id.
    pub model: &'a str,
    /// Which figure it is.
    pub field: Figure,
    /// The first input size of the tier that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<u64>,
    /// The catalog's figure, if it has one.
    pub configured: Option<u64>,
    /// The source's figure, if it has one.
    pub source: Option<u64>,
}

/// A model whose price could not be compared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unmatched<'a> {
    /// Its id.
    pub model: &'a str,
    /// Why not.
    pub reason: &'static str,
}

impl PriceSource<'_> {
    /// Compares each model of `catalog`. A provider is matched by its base URL, or failing that by
    /// its id, and a model by its upstream id.
    pub fn audit<'a>(&self, catalog: &'a Catalog) -> Audit<'a> {
        let index = Index::new(self);
        let mut audit = Audit::default();
        for models in catalog.models().chunk_by(|a, b| a.provider().id() == b.provider().id()) {
            let offers = index.offers(models[0].provider());
            for model in models {
                match audit.compare(model, offers) {
                    Ok(()) => audit.compared += 1,
                    Err(reason) => audit.unmatched.push(Unmatched { model: model.id(), reason }),
                }
            }
        }
        audit
    }
}

impl<'a> Audit<'a> {
    fn compare(
        &mut self,
        model: &'a Model,
        offers: Option<&Offers<'_>>,
    ) -> Result<(), &'static str> {
        let ours = match model.tariff() {
            Tariff::External => return Err("OpenGeni does not charge for it"),
            Tariff::Priced(schedule) => Some(schedule),
            Tariff::Unpriced => None,
        };
        let offers = offers.ok_or("its provider is not in the source")?;
        let offer = offers
            .get(model.upstream_id().as_str())
            .ok_or("its upstream id is not in the source")?;
        if offer.is_disputed {
            return Err("the source has several prices at its URL");
        }
        let mut differs = |field, tier, configured, source| {
            self.differences.push(Difference {
                model: model.id(),
                field,
                tier,
                configured,
                source,
            });
        };

        let window = model.context().window_tokens;
        if offer.window.is_some_and(|listed| listed != window) {
            differs(Figure::Window, None, Some(window), offer.window);
        }
        let theirs = offer.price.as_ref().ok_or("the source has no price for it")?;
        for (tier, [ours, theirs]) in rates_by_tier(ours, theirs) {
            for difference in Rates::differences(ours, theirs) {
                let field = match difference.rate {
                    Rate::Input => Figure::Input,
                    Rate::CachedInput => Figure::CachedInput,
                    Rate::Output => Figure::Output,
                    Rate::Margin => continue,
                };
                differs(field, tier, difference.left, difference.right);
            }
        }
        Ok(())
    }
}

/// Our rates and theirs, by the size at which they start. The default rates have none.
fn rates_by_tier<'s>(
    ours: Option<&'s Schedule>,
    theirs: &'s Schedule,
) -> BTreeMap<Option<u64>, [Option<&'s Rates>; 2]> {
    let defaults = [ours.map(Schedule::default_rates), Some(theirs.default_rates())];
    let mut by_start = BTreeMap::from([(None, defaults)]);
    for tier in ours.map(Schedule::tiers).unwrap_or_default() {
        by_start.insert(Some(tier.minimum_input_tokens), [Some(&tier.pricing), None]);
    }
    for Tier { minimum_input_tokens: start, pricing } in theirs.tiers() {
        // Theirs starts one token above its size, and ours may as well start at the size.
        if let Some([_, unpaired @ None]) = by_start.get_mut(&Some(start - 1)) {
            *unpaired = Some(pricing);
        } else {
            by_start.entry(Some(*start)).or_default()[1] = Some(pricing);
        }
    }
    by_start
}

/// What the source says of a model.
#[derive(Clone)]
struct Offer {
    window: Option<u64>,
    price: Option<Schedule>,
    /// Whether another provider has it at the same URL for another price.
    is_disputed: bool,
}

/// Offers by the model's id in the source.
type Offers<'s> = Map<&'s str, Offer>;

#[derive(Default)]
struct Index<'s> {
    by_url: Map<UrlKey, Offers<'s>>,
    /// Each provider's URL and offers, by its id in the source and by the one that an import gives.
    by_id: Map<String, Rc<(Option<UrlKey>, Offers<'s>)>>,
}

impl<'s> Index<'s> {
    fn new(source: &'s PriceSource<'_>) -> Self {
        let mut index = Self::default();
        for (id, provider) in &source.providers {
            let mut offers = Offers::default();
            for (name, model) in &provider.models {
                let price = Converter::default().price(model);
                let offer = Offer { window: model.window(), price, is_disputed: false };
                if let Some(url) = model.own_url() {
                    index.add_at(url, [(name.as_str(), offer.clone())]);
                }
                offers.insert(name, offer);
            }
            if let Some(url) = provider.url() {
                index.add_at(url, offers.clone());
            }
            let listing = Rc::new((provider.url().map(UrlKey::of), offers));
            index.by_id.entry(registry_id(id)).or_insert(Rc::clone(&listing));
            index.by_id.insert(id.clone(), listing);
        }
        index
    }

    fn add_at(&mut self, url: &str, offers: impl IntoIterator<Item = (&'s str, Offer)>) {
        let at_url = self.by_url.entry(UrlKey::of(url)).or_default();
        for (name, offer) in offers {
            let first = at_url.entry(name).or_insert_with(|| offer.clone());
            first.is_disputed |= first.price != offer.price;
        }
    }

    fn offers(&self, provider: &Provider) -> Option<&Offers<'s>> {
        let url = provider.base_url().map(|url| UrlKey::of(url.expose()));
        let at_url = url.as_ref().and_then(|url| self.by_url.get(url));
        // An import puts the models of another protocol under an id such as `north-responses`.
        let id = provider.id().as_str();
        let short_id = id.strip_suffix(&format!("-{}", provider.api())).unwrap_or(id);
        match self.by_id.get(id).or(self.by_id.get(short_id)).map(Rc::as_ref) {
            Some((listed_url, offers)) if *listed_url == url || at_url.is_none() => Some(offers),
            _ => at_url,
        }
    }
}
