package dev.slipway.formats.rollout;

import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.formats.yaml.Field;
import org.jspecify.annotations.Nullable;

/**
 * A rollout that the input asks for.
 *
 * @param cluster the name of the one that it is meant for, if it says
 * @param document where it comes from
 */
public record Wanted(@Nullable String cluster, RolloutSpec spec, Field document) {}
