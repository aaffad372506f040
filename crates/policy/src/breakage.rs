use opengeni_catalog::{Catalog, DefinitionField, Model};
use opengeni_contracts::Id;

/// Why turns that were accepted for a model would fail under another catalog.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Breakage {
    /// No model has its id any more.
    Removed,
    /// The model is still there.
    Changed {
        /// Any one of these fails all of its turns.
        fields: Vec<DefinitionField>,
        /// Each of these fails the turns that asked for the model by that name.
        lost_aliases: Vec<Id>,
    },
}

/// The models of `old` whose accepted turns would not all verify under `new`.
///
/// ```
/// use opengeni_policy::{Breakage, Catalog, Env, breakages};
///
/// let old = Catalog::load(&Env::default())?;
/// let new = Catalog::load(&Env::from_iter([("OPENGENI_OPENAI_ALLOWED_MODELS", "gpt-5.6-luna")]))?;
/// let broken: Vec<_> = breakages(&old, &new).map(|(model, why)| (model.id().as_str(), why)).collect();
/// assert_eq!(broken, [("gpt-5.6-terra", Breakage::Removed)]);
/// # Ok::<(), opengeni_policy::Report>(())
/// ```
pub fn breakages<'a>(
    old: &'a Catalog,
    new: &'a Catalog,
) -> impl Iterator<Item = (&'a Model, Breakage)> {
    let new = new.for_turns();
    old.for_turns().models().iter().filter_map(move |model| Some((model, breakage(model, new)?)))
}

fn breakage(old: &Model, catalog: &Catalog) -> Option<Breakage> {
    let by_name = |name: &str| catalog.get(name).filter(|new| new.id() == old.id());
    let Some(new) = by_name(old.id()) else { return Some(Breakage::Removed) };
    let fields = old.differences(new);
    let lost_aliases: Vec<_> =
        old.aliases().iter().filter(|alias| by_name(alias).is_none()).cloned().collect();
    (!fields.is_empty() || !lost_aliases.is_empty())
        .then_some(Breakage::Changed { fields, lost_aliases })
}
