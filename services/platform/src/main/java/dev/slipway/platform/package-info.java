/** What every service is built on. It holds no domain rules. */
@NullMarked
package dev.slipway.platform;

import org.jspecify.annotations.NullMarked;
