/** The broker and the four services in this one JVM. */
@NullMarked
package dev.slipway.cli.host;

import org.jspecify.annotations.NullMarked;
