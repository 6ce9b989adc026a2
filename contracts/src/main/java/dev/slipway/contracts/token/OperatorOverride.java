package dev.slipway.contracts.token;

import dev.slipway.contracts.Requester;
import java.time.Instant;

/** An operator's decision that a token is to close now, whatever state its node is in. */
public record OperatorOverride(Requester by, String reason, Instant at) {}
