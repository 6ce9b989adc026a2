package dev.slipway.acceptance.realnode;

import dev.slipway.testkit.Scratch;
import java.nio.file.Path;

/** The compiled stand-ins for RKE2 that the virtual machine runs, named after how they start. */
enum AgentBinary {
    HEALTHY,
    CRASHING,
    HANGING;

    Path compile(String version) {
        Path binary = Scratch.folder("binary").resolve("rke2");
        RealHost.run(
                "gcc",
                "-static",
                "-DVERSION=\"" + version + "\"",
                "-DSTART=" + name(),
                "-o",
                binary,
                VirtualMachine.resource("rke2.c"));
        return binary;
    }
}
