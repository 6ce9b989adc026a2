package dev.slipway.contracts.token;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.slipway.contracts.WireName;

/** How far a token has come. It only moves forward. */
public enum Step implements WireName {
    /** Granted, and not yet opened on the Node. */
    CORDON,
    DRAIN,
    ACT,
    VERIFY,
    /** No Job may start any more; the node returns once none runs and it is healthy. */
    CLOSING,
    CLOSED,
    /** Written by a later release, or damaged. Such a token counts as open, and this release leaves it alone. */
    @JsonEnumDefaultValue
    UNKNOWN
}
