package dev.slipway.acceptance.realnode;

import dev.slipway.acceptance.scripts.FakeBinary;
import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A container image with BusyBox, a shell script as its entry point, and optional extra files. Each layer is a tar
 * file.
 */
record TestImage(List<Path> layers, List<String> entryPoint) {

    static TestImage running(String script) throws IOException {
        Path root = Scratch.folder("layer");
        Path bin = Files.createDirectory(root.resolve("bin"));
        Path busybox = Files.copy(Checkout.tool("debian/bin/busybox"), bin.resolve("busybox"));
        for (String applet : RealHost.run(busybox, "--list").lines().toList()) {
            if (!applet.equals("busybox")) {
                Files.createSymbolicLink(bin.resolve(applet), busybox.getFileName());
            }
        }
        Files.copy(RealHost.resource(script), bin.resolve(script));
        return new TestImage(List.of(tar(root, "bin")), List.of("sh", "/bin/" + script));
    }

    /** Builds an upgrade image with Rancher's layout, which has this release's binary at {@code /opt/rke2}. */
    static TestImage upgradingTo(String version) throws IOException {
        return installing(FakeBinary.write(Scratch.folder("binary").resolve("rke2"), version, ""));
    }

    static TestImage installing(Path rke2) throws IOException {
        return running("upgrade.sh").with("opt", rke2);
    }

    /** Puts the file into {@code /payload}. */
    TestImage carrying(Path file) throws IOException {
        return with("payload", file);
    }

    private TestImage with(String folder, Path file) throws IOException {
        Path root = Scratch.folder("layer");
        Files.copy(file, Files.createDirectory(root.resolve(folder)).resolve(file.getFileName()));
        return new TestImage(
                Stream.concat(layers.stream(), Stream.of(tar(root, folder))).toList(), entryPoint);
    }

    private static Path tar(Path root, String folder) {
        Path layer = root.resolve("layer.tar");
        RealHost.run(Checkout.tool("debian/bin/busybox"), "tar", "-cf", layer, "-C", root, folder);
        return layer;
    }
}
