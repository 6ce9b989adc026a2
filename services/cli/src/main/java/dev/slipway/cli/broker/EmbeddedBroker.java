package dev.slipway.cli.broker;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * A one-node KRaft cluster on loopback. The classes that run it are Kafka's internals, so they stay in this package.
 *
 * <p>The caller must keep other processes off the folder: Kafka's own lock is checked only after its controller has
 * begun to write.
 */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final String CONTROLLER = "CONTROLLER";
    private static final int NODE_ID = 1;

    private final KafkaNode node;
    private final int port;

    private EmbeddedBroker(KafkaNode node, int port) {
        this.node = node;
        this.port = port;
    }

    /**
     * Returns once the broker serves clients. The folder may have been used on other ports, or left by a crash.
     *
     * @param port for clients; 0 takes any free one
     * @throws UncheckedIOException if the port is taken or the folder cannot be written
     */
    public static EmbeddedBroker start(Path folder, int port) {
        String directory = folder.toAbsolutePath().toString();
        int clientPort;
        int controllerPort;
        // The quorum's address must be known before the start, so Kafka cannot pick the ports itself.
        try (ServerSocket forClients = reserve(port);
                ServerSocket forController = reserve(0)) {
            clientPort = forClients.getLocalPort();
            controllerPort = forController.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException("the broker cannot listen on port " + port + ": " + e.getMessage(), e);
        }
        if (!Files.exists(folder.resolve("meta.properties"))) {
            format(directory);
        }
        KafkaNode node = new KafkaNode(KafkaConfig.fromProps(settings(directory, clientPort, controllerPort), false));
        EmbeddedBroker broker = new EmbeddedBroker(node, clientPort);
        try {
            node.start();
        } catch (RuntimeException e) {
            broker.close();
            throw e;
        }
        return broker;
    }

    public String bootstrapServers() {
        return HOST + ":" + port;
    }

    @Override
    public void close() {
        node.stop();
    }

    private static ServerSocket reserve(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }

    private static void format(String directory) {
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                    .setNodeId(NODE_ID)
                    .setClusterId(Uuid.randomUuid().toString())
                    .addDirectory(directory)
                    .setMetadataLogDirectory(directory)
                    .setControllerListenerName(CONTROLLER)
                    .run();
        } catch (Exception e) {
            throw new UncheckedIOException(
                    "the broker cannot prepare " + directory + ": " + e.getMessage(), new IOException(e));
        }
    }

    private static Properties settings(String directory, int clientPort, int controllerPort) {
        Properties settings = new Properties();
        try (InputStream fixed = EmbeddedBroker.class.getResourceAsStream("broker.properties")) {
            settings.load(fixed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String clients = "PLAINTEXT://" + HOST + ":" + clientPort;
        String controller = HOST + ":" + controllerPort;
        settings.setProperty("node.id", Integer.toString(NODE_ID));
        settings.setProperty("log.dirs", directory);
        settings.setProperty("listeners", clients + "," + CONTROLLER + "://" + controller);
        settings.setProperty("advertised.listeners", clients);
        settings.setProperty("controller.listener.names", CONTROLLER);
        settings.setProperty("controller.quorum.voters", NODE_ID + "@" + controller);
        return settings;
    }
}
