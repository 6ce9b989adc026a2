package dev.slipway.contracts.api;

import dev.slipway.contracts.rules.FleetFreeze;
import org.jspecify.annotations.Nullable;

/**
 * The response to a change of the fleet's rules or policies.
 *
 * @param freeze the freeze that was added, lifted or given an exemption
 */
public record RuleChange(String message, @Nullable FleetFreeze freeze) {}
