package dev.slipway.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For commands that run one of Slipway's own scripts on nodes. */
final class ImageFlag {
    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description =
                    "An image with sh and chroot to run the script from. Default: one that is on the node already.")
    private @Nullable String image;

    @Nullable
    String image() {
        return image;
    }
}
