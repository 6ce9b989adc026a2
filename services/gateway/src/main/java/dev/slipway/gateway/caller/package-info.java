/** Who is calling, and what a role may do. Views and commands depend on this, and not on how a caller got in. */
@NullMarked
package dev.slipway.gateway.caller;

import org.jspecify.annotations.NullMarked;
