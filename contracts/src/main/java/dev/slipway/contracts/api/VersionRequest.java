package dev.slipway.contracts.api;

import dev.slipway.contracts.fleet.Version;
import org.jspecify.annotations.Nullable;

/** Denies a version, which needs a reason, or takes a denial back. */
public record VersionRequest(Version version, @Nullable String reason) {}
