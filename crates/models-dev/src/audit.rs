//! Compares a catalog's prices and windows with the source's.

use opengeni_config::catalog::{Catalog, Model, Provider, Tariff};
use opengeni_config::input::Map;
use opengeni_config::pricing::{Rates, Schedule, Tier};
use serde::Serialize;

use crate::PriceSource;
use crate::convert::Converter;
use crate::source::{self, url_key};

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
        let (index, mut audit) = (Index::new(self), Audit::default());
        for models in catalog.models().chunk_by(|a, b| a.provider().id() == b.provider().id()) {
            let listing = index.listing(models[0].provider());
            for model in models {
                if let Err(reason) = audit.compare(model, &listing) {
                    audit.unmatched.push(Unmatched { model: model.id(), reason });
                }
            }
        }
        audit
    }
}

/// The models at one URL. One is `None` if several providers list it there at different prices.
type AtUrl<'s> = Map<&'s str, Option<&'s source::Model<'s>>>;

struct Index<'s> {
    by_url: Map<String, AtUrl<'s>>,
    /// By the id in the source, and by the one that an import gives.
    by_id: Map<String, &'s source::Provider<'s>>,
}

/// What the source has for one provider of the catalog.
enum Listing<'i, 's> {
    Provider(&'s source::Provider<'s>),
    Url(&'i AtUrl<'s>),
    Nothing,
}

impl<'s> Index<'s> {
    fn new(source: &'s PriceSource<'s>) -> Self {
        let (mut by_url, mut by_id) = (Map::<_, AtUrl<'_>>::default(), Map::default());
        for (id, provider) in &source.providers {
            by_id.entry(source::registry_id(id)).or_insert(provider);
            by_id.insert(id.clone(), provider);
            let mut list = |url: &str,
                            models: &mut dyn Iterator<
                Item = (&'s String, &'s source::Model<'s>),
            >| {
                let at_url = by_url.entry(url_key(url)).or_default();
                for (name, model) in models {
                    let listed = at_url.entry(name).or_insert(Some(model));
                    listed.take_if(|other| {
                        !std::ptr::eq(*other, model) && price(other) != price(model)
                    });
                }
            };
            provider.api.iter().for_each(|url| list(url, &mut provider.models.iter()));
            for (name, model) in &provider.models {
                model
                    .own_url()
                    .into_iter()
                    .for_each(|url| list(url, &mut [(name, model)].into_iter()));
            }
        }
        Self { by_url, by_id }
    }

    fn listing(&self, provider: &Provider) -> Listing<'_, 's> {
        let url = provider.base_url().map(|url| url_key(url.expose()));
        let id = provider.id().as_str();
        // An import puts the models of another protocol under an id such as `north-responses`.
        let named = self.by_id.get(id).or_else(|| {
            self.by_id.get(id.strip_suffix(provider.api().as_str())?.strip_suffix('-')?)
        });
        match (named, url.as_ref().and_then(|url| self.by_url.get(url))) {
            (Some(named), None) => Listing::Provider(named),
            (Some(named), _) if named.api.as_deref().map(url_key) == url => {
                Listing::Provider(named)
            }
            (_, Some(models)) => Listing::Url(models),
            (None, None) => Listing::Nothing,
        }
    }
}

impl<'s> Listing<'_, 's> {
    fn get(&self, upstream_id: &str) -> Result<&'s source::Model<'s>, &'static str> {
        let found = match self {
            Self::Provider(provider) => provider.models.get(upstream_id).map(Some),
            Self::Url(models) => models.get(upstream_id).copied(),
            Self::Nothing => return Err("its provider is not in the source"),
        };
        found
            .ok_or("its upstream id is not in the source")?
            .ok_or("the source has several prices at its URL")
    }
}

fn price(model: &source::Model<'_>) -> Option<Schedule> {
    Converter::default().schedule(model.cost.as_ref()?)
}

impl<'a> Audit<'a> {
    fn compare(&mut self, model: &'a Model, listing: &Listing<'_, '_>) -> Result<(), &'static str> {
        let ours = match model.tariff() {
            Tariff::External => return Err("OpenGeni does not charge for it"),
            Tariff::Priced(schedule) => Some(schedule),
            Tariff::Unpriced => None,
        };
        let listed = listing.get(model.upstream_id())?;
        if let Some(window) = listed.window() {
            self.note(
                model,
                Figure::Window,
                None,
                [model.context().window_tokens, window].map(Some),
            );
        }
        let theirs = price(listed).ok_or("the source has no price for it")?;
        self.compared += 1;
        self.compare_rates(
            model,
            None,
            [ours.map(Schedule::default_rates), Some(theirs.default_rates())],
        );

        // Both lists ascend. Either reading of a tier's boundary is right.
        let mut theirs = theirs.tiers().iter().peekable();
        for tier in ours.map(Schedule::tiers).unwrap_or_default() {
            let start = tier.minimum_input_tokens;
            while let Some(lone) = theirs.next_if(|it| it.minimum_input_tokens < start) {
                self.compare_rates(model, Some(lone), [None, Some(&lone.pricing)]);
            }
            let twin = theirs.next_if(|it| it.minimum_input_tokens <= start + 1);
            self.compare_rates(
                model,
                Some(tier),
                [Some(&tier.pricing), twin.map(|it| &it.pricing)],
            );
        }
        theirs.for_each(|lone| self.compare_rates(model, Some(lone), [None, Some(&lone.pricing)]));
        Ok(())
    }

    fn compare_rates(&mut self, model: &'a Model, tier: Option<&Tier>, sides: [Option<&Rates>; 2]) {
        let tier = tier.map(|tier| tier.minimum_input_tokens);
        self.note(model, Figure::Input, tier, sides.map(|rates| Some(rates?.input)));
        // Where neither side has a cached rate, it would only repeat the input rate.
        if sides.iter().flatten().any(|rates| rates.cached_input.is_some()) {
            self.note(
                model,
                Figure::CachedInput,
                tier,
                sides.map(|rates| Some(rates?.cached_or_input())),
            );
        }
        self.note(model, Figure::Output, tier, sides.map(|rates| Some(rates?.output)));
    }

    fn note(
        &mut self,
        model: &'a Model,
        field: Figure,
        tier: Option<u64>,
        [configured, source]: [Option<u64>; 2],
    ) {
        if configured != source {
            self.differences.push(Difference {
                model: model.id(),
                field,
                tier,
                configured,
                source,
            });
        }
    }
}
