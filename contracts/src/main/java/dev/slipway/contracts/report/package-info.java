/** Reports on a whole fleet: its readiness for an upgrade, and its versions. */
@NullMarked
package dev.slipway.contracts.report;

import org.jspecify.annotations.NullMarked;
