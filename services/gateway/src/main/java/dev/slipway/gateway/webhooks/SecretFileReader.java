package dev.slipway.gateway.webhooks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.yaml.snakeyaml.constructor.DuplicateKeyException;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads files that contain secrets. Neither an exception nor its cause ever quotes the content. */
final class SecretFileReader {

    private static final int MAX_BYTES = 256 * 1024;
    private static final Pattern NO_RECEIVERS = Pattern.compile("(?m)^receivers: *\\{ *}");

    /** A pipe can be read only once, and a reload reads every file again. */
    private static final Map<String, byte[]> PIPES = new ConcurrentHashMap<>();

    private SecretFileReader() {}

    /**
     * Reads a YAML file as properties under the prefix. It uses Spring's loader, and so classic SnakeYAML, because the
     * file is bound together with the other property sources and must be flattened to the same names.
     */
    static Map<String, Object> properties(String path, String prefix) {
        List<PropertySource<?>> documents = yaml(path);
        if (documents.size() > 1) {
            throw new IllegalArgumentException("it has more than one YAML document");
        }
        Map<String, Object> properties = new LinkedHashMap<>();
        boolean namesReceivers = false;
        if (!documents.isEmpty() && documents.getFirst() instanceof EnumerablePropertySource<?> document) {
            for (String name : document.getPropertyNames()) {
                if (!name.startsWith("receivers.") && !name.equals("web-url") && !name.equals("receivers")) {
                    throw new IllegalArgumentException(
                            "all of it but web-url must be under 'receivers:', with each receiver under its name");
                }
                if (!name.equals("receivers")) {
                    namesReceivers |= name.startsWith("receivers.");
                    properties.put(prefix + "." + name, String.valueOf(document.getProperty(name)));
                }
            }
        }
        // A file that is cut short must not remove every receiver, so having none has to be spelt out.
        if (!namesReceivers && !NO_RECEIVERS.matcher(text(path)).find()) {
            throw new IllegalArgumentException("it names no receiver; to have none, write `receivers: {}`");
        }
        return properties;
    }

    static String text(String path) {
        return new String(bytes(path), StandardCharsets.UTF_8);
    }

    private static List<PropertySource<?>> yaml(String path) {
        var content = new ByteArrayResource(bytes(path));
        try {
            return new YamlPropertySourceLoader().load("webhooks", content);
        } catch (MarkedYAMLException e) {
            throw new IllegalArgumentException(
                    (e instanceof DuplicateKeyException ? "it repeats a key" : "it is not valid YAML") + " at line "
                            + (e.getProblemMark().getLine() + 1) + ", column "
                            + (e.getProblemMark().getColumn() + 1));
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException("it is not YAML text");
        }
    }

    /**
     * Errors omit the path, because it may be the secret itself, given under the wrong key. The file may be a pipe, so
     * its size cannot be checked first.
     */
    private static byte[] bytes(String path) {
        byte[] piped = PIPES.get(path);
        if (piped != null) {
            return piped;
        }
        String problem;
        try (var in = Files.newInputStream(Path.of(path))) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length <= MAX_BYTES) {
                if (!Files.isRegularFile(Path.of(path)) && Files.exists(Path.of(path))) {
                    PIPES.put(path, bytes);
                }
                return bytes;
            }
            problem = "the file is larger than " + MAX_BYTES / 1024 + " KiB";
        } catch (NoSuchFileException | InvalidPathException e) {
            problem = "there is no such file";
        } catch (AccessDeniedException e) {
            problem = "permission to read the file was denied";
        } catch (IOException e) {
            problem = Files.isDirectory(Path.of(path)) ? "it is a directory" : "the file cannot be read";
        }
        throw new IllegalArgumentException(problem);
    }
}
