/** Encryption of what must pass through Kafka unread. */
@NullMarked
package dev.slipway.platform.secrets;

import org.jspecify.annotations.NullMarked;
