package dev.slipway.platform.kubeconfig;

import java.nio.file.Path;

/** A certificate, key or token, which a kubeconfig either holds or points to. */
public sealed interface Content {
    /** The text as it is now. */
    String read();

    default Content inlined() {
        return new Inline(read());
    }

    record Inline(String text) implements Content {
        @Override
        public String read() {
            return text;
        }

        @Override
        public String toString() {
            return "Inline[hidden]";
        }
    }

    /** The file that the kubeconfig's {@code field} names. */
    record InFile(String field, Path path) implements Content {
        private static final int MAX_KIB = 1024;

        @Override
        public String read() {
            return TextFile.read(path, "the kubeconfig's " + field, MAX_KIB);
        }
    }
}
