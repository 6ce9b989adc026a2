/** The bodies of the HTTP API under {@code /api/v1}, apart from the documents that it serves as they are. */
@NullMarked
package dev.slipway.contracts.api;

import org.jspecify.annotations.NullMarked;
