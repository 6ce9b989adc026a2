package dev.slipway.acceptance.shipping;

import dev.slipway.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.util.FileSystemUtils;

/** A Java runtime that any user can run. The JDK itself may lie in a checkout that only root can enter. */
final class Jre {
    private static Path home;

    private Jre() {}

    /** It is linked once for all tests. */
    static synchronized Path bin() throws IOException {
        if (home == null) {
            Path folder = Programs.worldWritableFolder(Files.createTempDirectory("slipway-jre-"));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileSystemUtils.deleteRecursively(folder.toFile())));
            Path linked = folder.resolve("a jre");
            Programs.output(
                    Path.of(System.getProperty("java.home"), "bin", "jlink"),
                    "-J-XX:TieredStopAtLevel=1",
                    "@" + Checkout.file("scripts/lib/jlink.options"),
                    "--output",
                    linked);
            home = linked;
        }
        return home.resolve("bin");
    }
}
