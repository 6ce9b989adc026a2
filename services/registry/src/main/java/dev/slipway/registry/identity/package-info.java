/** Decides what Nodes, Secrets, Events and checks mean for each identity. Plain Java, with no clock and no scrypt. */
@NullMarked
package dev.slipway.registry.identity;

import org.jspecify.annotations.NullMarked;
