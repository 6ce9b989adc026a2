/** The rules that bind all work in an installation: freezes, denied versions, limits and requirements. */
@NullMarked
package dev.slipway.contracts.rules;

import org.jspecify.annotations.NullMarked;
