/** Finding, reading and checking kubeconfigs as kubectl does. */
@NullMarked
package dev.slipway.platform.kubeconfig;

import org.jspecify.annotations.NullMarked;
