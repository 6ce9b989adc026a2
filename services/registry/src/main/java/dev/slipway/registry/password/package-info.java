/** All that handles a password: verifying, enrolling, and replacing its Secret. It reads the cluster live. */
@NullMarked
package dev.slipway.registry.password;

import org.jspecify.annotations.NullMarked;
