package dev.slipway.acceptance.testbed;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Ports for programs that cannot pick their own. */
public final class Ports {

    private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

    private Ports() {}

    /** A loopback port that is free now, and that no earlier call has returned. */
    public static int free() {
        int port = Scratch.io(() -> {
            try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            }
        });
        return GIVEN.add(port) ? port : free();
    }
}
