//! Prices the call in one row.

use opengeni_config::catalog::{Catalog, Latency, Model, ProviderKind, Release};
use opengeni_config::contracts::codes::OTHER_RELEASE;
use opengeni_config::input::text::quote;
use opengeni_config::input::{Code, Set};
use opengeni_config::pricing::{CostError, Reply, Tokens};
use opengeni_config::{Diagnostic, Secret};

use crate::models::{Billed, UpstreamIds};
use crate::row::{Kind, Row};
use crate::{Terms, Totals, codes};
use opengeni_deploy::how_to_choose;

#[derive(Debug)]
pub(crate) struct Pricer<'a> {
    catalog: &'a Catalog,
    upstream_ids: UpstreamIds<'a>,
    default_model: Option<Billed<'a>>,
    default_latency: Option<Latency>,
    masked_ids: Set<&'a str>,
}

pub(crate) struct Charge<'a> {
    pub(crate) model: &'a str,
    pub(crate) tokens: Tokens,
    pub(crate) totals: Totals,
    pub(crate) doubt: Option<Doubt>,
}

/// Something that bears on the debit, and that a row does not say.
#[derive(Clone, Copy)]
pub(crate) enum Doubt {
    GatewayCost,
    Latency,
}

pub(crate) fn fault(code: &'static Code, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(code, [], message.into())
}

impl<'a> Pricer<'a> {
    pub(crate) fn new(catalog: &'a Catalog, terms: &Terms<'a>) -> Self {
        Self {
            catalog,
            upstream_ids: UpstreamIds::new(catalog),
            default_model: terms.model,
            default_latency: terms.latency,
            masked_ids: terms.masked_ids.iter().copied().collect(),
        }
    }

    fn show<'n>(&self, id: &'n str) -> &'n str {
        if self.masked_ids.contains(id) { Secret::MASK } else { id }
    }

    /// `name` is the row's model.
    pub(crate) fn price<'n>(
        &self,
        row: &Row<'_>,
        kind: Kind,
        name: Option<&'n str>,
    ) -> Result<Charge<'n>, Diagnostic>
    where
        'a: 'n,
    {
        let (reply, tokens) = row.usage.reply().map_err(|error| {
            let of = name.map(|name| format!(", in a call to {}", quote(self.show(name))));
            let of = of.unwrap_or_default();
            let fault = fault(&codes::MALFORMED_USAGE, format!("{error}{of}"));
            match kind {
                Kind::Reply => fault,
                _ => fault.with_hint("take the call's debit from OpenGeni's `usage_events` table"),
            }
        })?;
        let model = self.find(name, kind)?;
        let (id, latency) = (self.show(model.id()), self.latency(row)?);
        let cost = model.cost(&reply, latency.unwrap_or_default()).map_err(|error| {
            let code = match error {
                CostError::MissingPricing(_) => &codes::MISSING_PRICING,
                CostError::UnapprovedRoute(_) => &codes::UNAPPROVED_ROUTE,
                _ => &codes::OVERFLOW,
            };
            fault(code, error.to_string().replace(model.id(), id))
        })?;
        let doubt = match model {
            Billed::Offered(model) if cost.total().0 > 0 => doubt(model, &reply, kind, latency),
            _ => None,
        };
        Ok(Charge { model: id, tokens, totals: Totals::of(tokens, &cost), doubt })
    }

    fn find<'n>(&self, name: Option<&'n str>, kind: Kind) -> Result<Billed<'n>, Diagnostic>
    where
        'a: 'n,
    {
        let Some(name) = name else {
            return self.default_model.ok_or_else(|| {
                fault(&codes::UNKNOWN_MODEL, "the row names no model")
                    .with_hint("name one on the command line: `cost MODEL --usage FILE`")
            });
        };
        let named = Billed::named(self.catalog, name);
        // The worker logs a model's own id, and a provider's reply has the upstream one.
        if let Some(model) =
            named.filter(|it| kind != Kind::Reply || matches!(it, Billed::Offered(_)))
        {
            return Ok(model);
        }
        let Some(sharers) = self.upstream_ids.get(name) else {
            return named.ok_or_else(|| {
                let message = format!("the model {} is not in the catalog", quote(name));
                let hint = self.catalog.later_release_with(name).map(how_to_choose);
                hint.into_iter().fold(fault(&codes::UNKNOWN_MODEL, message), Diagnostic::with_hint)
            });
        };
        let only = sharers.values().next().filter(|_| sharers.len() == 1);
        let chosen = only.or_else(|| sharers.get(self.default_model?.id()));
        chosen.map(|model| Billed::Offered(model)).ok_or_else(|| {
            let ids: Vec<_> = sharers.keys().take(3).map(|id| quote(id)).collect();
            let more = if sharers.len() > ids.len() { " and more" } else { "" };
            let message = format!("{} is the upstream id of {}{more}", quote(name), ids.join(", "));
            fault(&codes::AMBIGUOUS_MODEL, message)
        })
    }

    fn latency(&self, row: &Row<'_>) -> Result<Option<Latency>, Diagnostic> {
        let Some(word) = row.latency.text() else { return Ok(self.default_latency) };
        let latency = word.parse().map_err(|error| {
            fault(&codes::MALFORMED_USAGE, format!("`latencyMode` {error}"))
                .with_hint("log the mode of the turn's policy")
        })?;
        let release = self.catalog.release();
        if latency != Latency::Standard && !release.has_latency_modes() {
            let message =
                format!("a call ran at `{latency}`, and release {release} has no latency modes");
            return Err(fault(&OTHER_RELEASE, message).with_hint(how_to_choose(Release::NEWEST)));
        }
        Ok(Some(latency))
    }
}

fn doubt(model: &Model, reply: &Reply, kind: Kind, latency: Option<Latency>) -> Option<Doubt> {
    if model.provider().kind() == ProviderKind::ManagedGateway {
        return reply.gateway_bill().is_none().then_some(Doubt::GatewayCost);
    }
    // A reply that was served at the standard speed fails a turn that asked for another.
    let was_standard = kind == Kind::Reply && reply.service_tier() == Some("default");
    let may_differ = latency.is_none()
        && !was_standard
        && model.latency_modes().any(|mode| mode != Latency::Standard);
    may_differ.then_some(Doubt::Latency)
}

impl Doubt {
    pub(crate) fn diagnostic(self) -> Diagnostic {
        match self {
            Self::GatewayCost => fault(
                &codes::ESTIMATED_COST,
                "a gateway's calls lack its cost, and are priced by rate",
            ),
            Self::Latency => fault(
                &codes::ASSUMED_LATENCY,
                "calls without a latency mode are priced as `standard`",
            ),
        }
    }
}
