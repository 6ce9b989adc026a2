/**
 * What the services say to each other on {@code slipway.internal.*}. These classes are not for other programs and may
 * change in any release. Their JSON is stored, though, so every later release must still read it.
 */
@NullMarked
package dev.slipway.contracts.internal;

import org.jspecify.annotations.NullMarked;
