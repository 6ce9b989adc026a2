/** Drain tokens, and the two places in a managed cluster that record them: the Lease's ledger and the Nodes' marks. */
@NullMarked
package dev.slipway.contracts.token;

import org.jspecify.annotations.NullMarked;
