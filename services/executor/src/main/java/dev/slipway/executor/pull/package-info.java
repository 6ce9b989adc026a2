/** Gets an image onto a node before that node is cordoned. */
@NullMarked
package dev.slipway.executor.pull;

import org.jspecify.annotations.NullMarked;
