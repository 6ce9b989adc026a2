package dev.slipway.simulator.kubelet;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Simulates {@code revert.sh} from its arguments. Other tests run the real script. */
final class SimulatedRevertGuard {

    private final SimulatedHost host;
    private final InjectedFaults faults;
    private final EventLoop loop;
    private String token = "";
    private String saved = "";

    /** What the script prints once the guard has ended. */
    private @Nullable String outcome = "not-armed\n";

    SimulatedRevertGuard(SimulatedHost host, InjectedFaults faults, EventLoop loop) {
        this.host = host;
        this.faults = faults;
        this.loop = loop;
    }

    /** The arguments are the action, the token, the running version and the timeout. Returns whether the upgrade may run. */
    boolean arm(List<String> arguments) {
        String armedBy = arguments.get(1);
        if (!armedBy.equals(token)) {
            token = armedBy;
            saved = arguments.get(2);
            outcome = null;
            loop.postAfter(Duration.ofSeconds(Long.parseLong(arguments.get(3))), () -> revertIfDown(armedBy));
        }
        return outcome == null || !outcome.startsWith("reverted");
    }

    /** Runs only while the host is up, as every pod does. */
    String disarm(List<String> arguments) {
        if (!arguments.get(1).equals(token)) {
            return "not-armed\n";
        }
        if (outcome == null) {
            outcome = host.version().equals(saved) ? "unchanged\n" : "upgraded\n";
        }
        return outcome;
    }

    /** The arguments are the action and the version. Returns empty if it has started the revert. */
    Optional<HostScripts.ScriptResult> revert(List<String> arguments) {
        if (!arguments.get(1).equals(saved)) {
            return Optional.of(
                    new HostScripts.ScriptResult(1, "the node has no saved copy of " + arguments.get(1) + "\n"));
        }
        if (host.version().equals(saved)) {
            return Optional.of(new HostScripts.ScriptResult(0, null));
        }
        host.restartInto(saved);
        return Optional.empty();
    }

    /** Any other fault that keeps a node down would do so on the old version too. */
    private void revertIfDown(String armedBy) {
        if (armedBy.equals(token) && outcome == null && host.cannotStartItsVersion()) {
            outcome = "reverted\n" + faults.startFailure;
            host.restartInto(saved);
        }
    }
}
