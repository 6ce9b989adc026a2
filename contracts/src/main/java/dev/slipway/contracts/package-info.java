/** What all of Slipway's records have in common: their types, topics, JSON form and reasons. */
@NullMarked
package dev.slipway.contracts;

import org.jspecify.annotations.NullMarked;
