/** Calls to a managed cluster's API, and live copies of its lists. */
@NullMarked
package dev.slipway.platform.cluster;

import org.jspecify.annotations.NullMarked;
