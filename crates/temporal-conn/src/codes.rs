//! The kinds of finding about Temporal.

opengeni_input::codes! {
    /// The Temporal address has a scheme, a path or a login, so no client will connect to it.
    TEMPORAL_ADDRESS = Warning("temporal-address", "write host:port alone; OPENGENI_TEMPORAL_TLS_ENABLED turns on TLS");

    /// The address is Temporal Cloud's, which takes no connection without a credential.
    TEMPORAL_CREDENTIALS = Warning("temporal-credentials", "set an API key, or a client certificate and its key");

    /// The Temporal API key starts with `Bearer`, which the client adds itself, or has a character
    /// that cannot go in a header.
    TEMPORAL_API_KEY = Warning("temporal-api-key", "give the key alone, on one line");

    /// A TLS variable is valid base64, but not of the kind of PEM file that belongs there. It may be
    /// a path, or the certificate and key may be swapped.
    TEMPORAL_PEM = Warning("temporal-pem", "encode the file's contents, as with `base64 -w0 FILE`");
}
