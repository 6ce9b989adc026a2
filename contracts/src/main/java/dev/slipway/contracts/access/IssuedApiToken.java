package dev.slipway.contracts.access;

/** A new API token. This is the only time that its secret is told. */
public record IssuedApiToken(ApiToken apiToken, String secret) {

    /** By which a secret scanner, or a person, knows a secret. */
    public static final String PREFIX = "slipway_";

    /** Leaves out the secret. */
    @Override
    public String toString() {
        return "IssuedApiToken[" + apiToken.name() + "]";
    }
}
