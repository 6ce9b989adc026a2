/** What all routes share: strict reading of requests, and errors as problems. */
@NullMarked
package dev.slipway.gateway.http;

import org.jspecify.annotations.NullMarked;
