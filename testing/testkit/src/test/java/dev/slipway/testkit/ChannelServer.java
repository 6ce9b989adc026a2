package dev.slipway.testkit;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A fake of the RKE2 and K3s channel servers. Every service under test uses it, so that no test calls the real ones.
 */
public final class ChannelServer {
    /** The version of each channel, by path, such as {@code /rke2/stable}. Each new testbed clears it. */
    public static final Map<String, String> CHANNELS = new ConcurrentHashMap<>();

    private static final HttpServer SERVER = start();

    private ChannelServer() {}

    public static String url(String path) {
        return "http://127.0.0.1:" + SERVER.getAddress().getPort() + path;
    }

    /** Also sets system properties, because services that run in the test JVM do not see the command's environment. */
    static void configure(Map<String, String> environment) {
        environment.put("SLIPWAY_POLICIES_POLL_INTERVAL", "1s");
        for (String distribution : List.of("rke2", "k3s")) {
            environment.put("SLIPWAY_CHANNELS_" + distribution.toUpperCase(Locale.ROOT), url("/" + distribution));
            System.setProperty("slipway.channels." + distribution, url("/" + distribution));
        }
    }

    private static HttpServer start() {
        HttpServer server =
                Scratch.io(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
        server.createContext("/", exchange -> {
            String version = CHANNELS.get(exchange.getRequestURI().getPath());
            exchange.getResponseHeaders().add("Location", "/tag/" + version);
            exchange.sendResponseHeaders(version == null ? 404 : 302, -1);
            exchange.close();
        });
        server.start();
        return server;
    }
}
