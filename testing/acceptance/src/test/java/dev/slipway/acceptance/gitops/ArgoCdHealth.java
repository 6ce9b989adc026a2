package dev.slipway.acceptance.gitops;

import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.Testbed;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Runs the shipped health script under a real Lua 5.1, with only the libraries that Argo CD opens. */
final class ArgoCdHealth {
    private ArgoCdHealth() {}

    /** Returns the health and its message, separated by a colon. */
    static String of(Testbed bed, JsonNode object) {
        Path patch = Scratch.write(
                Scratch.folder("argocd").resolve("patch.yaml"),
                bed.slipway().run("crds", "--argocd").assertSuccess().stdout());
        bed.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: default}}"
                .transform(map -> "---\n" + map));
        bed.kubectl(
                        "patch",
                        "configmap",
                        "argocd-cm",
                        "-n",
                        "default",
                        "--type=merge",
                        "--patch-file",
                        patch.toString())
                .assertSuccess();
        String script = bed.client()
                .configMaps()
                .inNamespace("default")
                .withName("argocd-cm")
                .require()
                .getData()
                .get("resource.customizations.health.slipway.dev_"
                        + object.get("kind").asString());
        Path program = Scratch.write(patch.resolveSibling("run.lua"), """
            local script = assert(loadstring(%s))
            setfenv(script, {obj = %s, ipairs = ipairs, pairs = pairs, table = table})
            local write = io.write
            getmetatable("").__index = nil
            local health = script()
            write(health.status, ": ", health.message)
            """.formatted(quoted(script), literal(object)));
        try (var lua = new RunningProgram(
                List.of(Checkout.program("lua5.1").toString(), program.toString()), program.getParent(), Map.of())) {
            return lua.awaitExit().assertSuccess().stdout();
        }
    }

    private static String literal(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .map(field -> "[ " + quoted(field.getKey()) + " ] = " + literal(field.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (value.isArray()) {
            return value.valueStream().map(ArgoCdHealth::literal).collect(Collectors.joining(", ", "{", "}"));
        }
        return value.isString() ? quoted(value.asString()) : value.isNull() ? "nil" : value.toString();
    }

    private static String quoted(String text) {
        return "[==[" + text + "]==]";
    }
}
