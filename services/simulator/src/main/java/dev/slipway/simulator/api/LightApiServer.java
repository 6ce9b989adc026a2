package dev.slipway.simulator.api;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One HTTP server on loopback for any number of clusters, each under {@code /clusters/NAME}. */
public final class LightApiServer implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(LightApiServer.class);
    private static final Pattern PATH = Pattern.compile("/clusters/(?<cluster>[^/]+)(?<rest>/.*?)/?");
    private static final int ACCEPT_BACKLOG = 4096;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Map<String, ClusterApi> clusters = new ConcurrentHashMap<>();

    private LightApiServer(HttpServer server) {
        this.server = server;
    }

    public static LightApiServer start() {
        // The JDK's server is tuned only through properties. By default it delays each answer by 40 ms, and closes
        // idle connections that a client is just about to use again.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxIdleConnections", "100000");
        System.getProperties().putIfAbsent("sun.net.httpserver.idleInterval", "120");
        try {
            var api = new LightApiServer(HttpServer.create(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), ACCEPT_BACKLOG));
            api.server.setExecutor(api.threads);
            api.server.createContext("/", api::handle);
            api.server.start();
            return api;
        } catch (IOException e) {
            throw new UncheckedIOException("The simulated API cannot listen on loopback", e);
        }
    }

    /** Adds a cluster that has only its standard namespaces. */
    public ClusterApi add(String name, String version) {
        var cluster = new ClusterApi(
                name, "http://127.0.0.1:" + server.getAddress().getPort() + "/clusters/" + name, version);
        if (clusters.putIfAbsent(name, cluster) != null) {
            throw new IllegalArgumentException("There is already a cluster named " + name);
        }
        return cluster;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try {
            Matcher path = PATH.matcher(exchange.getRequestURI().getPath());
            ClusterApi cluster = path.matches() ? clusters.get(path.group("cluster")) : null;
            if (cluster == null) {
                throw ApiFailure.noSuchPath();
            }
            cluster.serve(path.group("rest"), exchange);
        } catch (ApiFailure failure) {
            Response.of(failure).send(exchange);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            LOG.error("The simulated API failed on {} {}", exchange.getRequestMethod(), exchange.getRequestURI(), e);
            Response.of(new ApiFailure(500, "InternalError", e.toString())).send(exchange);
        } finally {
            exchange.close();
        }
    }
}
