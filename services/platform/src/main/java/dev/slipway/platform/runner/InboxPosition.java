package dev.slipway.platform.runner;

import java.util.SortedSet;
import java.util.TreeSet;

/** Where a partition's next owner must read on from. Clusters finish their commands out of order, so it is the oldest open one. */
final class InboxPosition {

    private final SortedSet<Long> open = new TreeSet<>();
    private long next;

    synchronized void startAt(long offset) {
        next = offset;
    }

    synchronized void received(long offset) {
        open.add(offset);
        next = offset + 1;
    }

    synchronized void handled(long offset) {
        open.remove(offset);
    }

    synchronized long resumeAt() {
        return open.isEmpty() ? next : open.first();
    }
}
