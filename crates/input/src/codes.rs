//! The kinds of finding about raw text and JSON.

crate::codes! {
    /// A variable that OpenGeni reads holds bytes that are not UTF-8. Other variables may hold
    /// anything.
    NOT_UTF8 = Error("not-utf8", "save the value as UTF-8");

    /// A value is larger than 16 MiB, or the `$` references of a file add up to more than 64 MiB.
    TOO_LARGE = Error("too-large", "look for a file pasted by mistake, or references that repeat each other");

    /// A variable's text is not of its kind: a number, a switch, a URL, one of a few words.
    INVALID_VALUE = Error("invalid-value", "`opengeni-config explain` with the variable's name says what it takes");

    /// A variable that holds JSON does not parse. JSON nested deeper than 128 levels, or with half
    /// of a surrogate pair, is refused too.
    INVALID_JSON = Error("invalid-json", "use double quotes and no trailing commas; in an env file, wrap the whole value in single quotes");

    /// A part of a JSON value has the wrong type. Numbers are not written as text, and `null` does
    /// not stand for a missing key.
    WRONG_TYPE = Error("wrong-type", "`opengeni-config schema` prints the expected shape");

    /// A JSON object lacks a key that it needs.
    MISSING_KEY = Error("missing-key", "add the key; `opengeni-config schema` prints the expected shape");

    /// A part of a JSON value has the right type, but is out of range or contradicts another part.
    INVALID_FIELD = Error("invalid-field", "write the value as the message says; `opengeni-config explain` with the variable's name has an example");

    /// A JSON key is nearly, but not exactly, one that its object lacks. The TypeScript services
    /// drop such a key in silence, and with it a price tier or an approval rule.
    MISSPELT_KEY = Error("misspelt-key", "correct the key's spelling and letter case");

    /// A JSON key stands in an object where it is not allowed, or where it would have no effect
    /// although it has one nearby.
    MISPLACED_KEY = Error("misplaced-key", "move or remove the key; `opengeni-config schema` prints the expected shape");

    /// A JSON key is not part of the release in use, so it is ignored. It is given by its position,
    /// because a stray key can be a pasted secret.
    UNKNOWN_KEY = Warning("unknown-key", "remove the key, unless another release reads it");
}
