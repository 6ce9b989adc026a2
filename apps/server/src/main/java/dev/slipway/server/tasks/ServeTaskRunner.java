package dev.slipway.server.tasks;

import dev.slipway.client.GatewayClient;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs the tasks, and drops the messages of a task that only repeats its last ones. */
public final class ServeTaskRunner {
    public static final Duration INTERVAL = Duration.ofSeconds(2);

    private final List<ServeTask> tasks;
    private final GatewayClient gateway;
    private final Map<ServeTask, List<ServeTask.Message>> lastMessages = new HashMap<>();

    public ServeTaskRunner(List<ServeTask> tasks, GatewayClient gateway) {
        this.tasks = tasks;
        this.gateway = gateway;
    }

    public void runOnce(Consumer<ServeTask.Message> output) {
        for (ServeTask task : tasks) {
            List<ServeTask.Message> messages = task.run(gateway.withReason(task.reason()), Instant.now());
            if (!messages.isEmpty() && !messages.equals(lastMessages.put(task, messages))) {
                messages.forEach(output);
            }
        }
    }
}
