/** Keeps the inventory in step with Argo CD's cluster Secrets and with labelled kubeconfig Secrets. */
@NullMarked
package dev.slipway.server.discovery;

import org.jspecify.annotations.NullMarked;
