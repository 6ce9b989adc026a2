package dev.slipway.server.gitops;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Named queues of blocking calls. Each has its own few threads, so that a flood in one delays no other. */
public final class Lanes implements AutoCloseable {
    private static final int WIDTH = 4;

    private final Map<String, ExecutorService> lanes = new HashMap<>();
    private final Runnable afterEach;
    private boolean closed;

    public Lanes(Runnable afterEach) {
        this.afterEach = afterEach;
    }

    public synchronized void run(String lane, Runnable call) {
        if (!closed) {
            lanes.computeIfAbsent(
                            lane,
                            name -> Executors.newFixedThreadPool(
                                    WIDTH, Thread.ofVirtual().name(name).factory()))
                    .execute(() -> {
                        call.run();
                        afterEach.run();
                    });
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        lanes.values().forEach(ExecutorService::shutdownNow);
    }
}
