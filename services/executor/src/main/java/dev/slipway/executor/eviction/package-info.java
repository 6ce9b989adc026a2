/** Which pods a drain removes, and when to ask again for one that was refused. */
@NullMarked
package dev.slipway.executor.eviction;

import org.jspecify.annotations.NullMarked;
