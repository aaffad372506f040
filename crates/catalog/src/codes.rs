//! The kinds of finding about providers and models.

opengeni_input::codes! {
    /// A registry provider's `apiKeyEnv` names a variable that is unset or blank. The variable is
    /// repeated only if it looks like a name, such as `NORTH_API_KEY`, and not like a pasted key.
    MISSING_PROVIDER_KEY = Error("missing-provider-key", "set the variable that `apiKeyEnv` names; a server without keys takes any text");

    /// The deployment debits credits, and a model on offer has no price.
    MISSING_PRICE = Error("missing-price", "give the model `pricing` in the registry, or add its id (not an alias) to OPENGENI_MODEL_PRICING_JSON");

    /// A provider's base URL does not parse, or has a login, a query or a fragment. It goes into
    /// every model's digest, so it must hold no secret.
    INVALID_BASE_URL = Error("invalid-base-url", "write a plain URL; in the registry, a query goes in `defaultQuery`");

    /// In a deployed environment, the default model's provider has no key, so its turns fail.
    NO_MODEL_KEY = Warning("no-model-key", "set it, or make a registry model the default");

    /// A provider's `apiKey` looks like `${NAME}`. Nothing expands references inside the JSON, so
    /// that text would be sent as the key.
    UNEXPANDED_KEY = Warning("unexpanded-key", "put the variable's bare name in `apiKeyEnv`");

    /// A model's window is no larger than the part that is kept for output, so no input fits.
    NO_ROOM_FOR_INPUT = Warning("no-room-for-input", "give the model an `effectiveContextWindowTokens`, or lower the reserve");

    /// A price override is keyed by an alias. Prices are looked up by id, so it never applies.
    OVERRIDE_ON_ALIAS = Warning("override-on-alias", "key it by the model's id");

    /// A model's id is a letter or two away from a known one with the same version number, or has a
    /// space, quote or bracket in it. The built-in provider is asked for any id that it is given,
    /// and a price for an id that no model has never applies.
    SUSPECT_MODEL_ID = Warning("suspect-model-id", "correct the id; a list of ids is written with commas alone");

    /// The default model is not in the catalog, or looks like a registry model but is not one and
    /// so would be asked of the built-in provider.
    STRAY_DEFAULT_MODEL = Warning("stray-default-model", "use an id that `opengeni-config models` lists under the provider you mean");
}
