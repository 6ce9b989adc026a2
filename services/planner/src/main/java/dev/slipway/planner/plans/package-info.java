/** Stands in for system-upgrade-controller: runs a cluster's Plan objects as ordinary requests, and writes their status. */
@NullMarked
package dev.slipway.planner.plans;

import org.jspecify.annotations.NullMarked;
