package dev.slipway.server.gitops;

import dev.slipway.kubernetes.client.Informer;
import java.time.Instant;
import java.util.List;

/** Keeps Slipway in step with one sort of Kubernetes object. */
public interface ObjectWatcher {
    /** Compares the objects with the fleet, and queues what has to be done. It does not block. */
    void reconcile(Instant now);

    List<Informer<?>> informers();
}
