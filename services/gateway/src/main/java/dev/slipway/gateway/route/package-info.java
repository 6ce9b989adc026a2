/** The routes under {@code /api/v1}. */
@NullMarked
package dev.slipway.gateway.route;

import org.jspecify.annotations.NullMarked;
