/** What the watchers of custom resources and of cluster Secrets share. Both are clients of the gateway's API. */
@NullMarked
package dev.slipway.server.gitops;

import org.jspecify.annotations.NullMarked;
