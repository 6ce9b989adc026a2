/** A managed cluster's record, and the policy that its owner sets. */
@NullMarked
package dev.slipway.contracts.cluster;

import org.jspecify.annotations.NullMarked;
