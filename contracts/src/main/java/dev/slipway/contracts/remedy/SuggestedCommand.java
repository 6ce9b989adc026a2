package dev.slipway.contracts.remedy;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.control.NextAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command line that Slipway suggests.
 *
 * @param words what follows {@code slipway}, each word quoted for a shell
 */
public record SuggestedCommand(List<String> words) {

    /** Single quotes may hold a user's text, with spaces and backticks in it. */
    private static final Pattern IN_TEXT = Pattern.compile("(?<=`slipway )(?:[^`'\\\\]++|'[^']*+'|\\\\.)++(?=`)");

    private static final Pattern WORD = Pattern.compile("(?:[^ '\\\\]++|'[^']*+'|\\\\.)++");

    private static final Set<String> ON_ONE_CLUSTER =
            Set.of("status", "node", "identity", "upgrade", "restart-service", "rotate-certificates");

    private static final Set<String> ON_AN_INSTALLATION = Set.of(
            "rollout",
            "campaign",
            "cluster",
            "history",
            "api-token",
            "confirm-restore",
            "freeze",
            "version",
            "fleet",
            "policy",
            "report");

    private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\\\\(.)");
    private static final Set<String> ACTIONS_ON_A_NODE = Set.of("node release", "identity readmit", "identity forget");

    public SuggestedCommand {
        words = List.copyOf(words);
    }

    public static SuggestedCommand parse(String line) {
        return new SuggestedCommand(
                WORD.matcher(line).results().map(MatchResult::group).toList());
    }

    /** Returns the commands that a remedy quotes in backticks. */
    public static List<SuggestedCommand> allIn(String remedy) {
        return IN_TEXT.matcher(remedy)
                .results()
                .map(found -> parse(found.group()))
                .toList();
    }

    /** Returns the commands of a completed remedy that are next actions, so that what it advises is also offered. */
    public static Stream<NextAction> actionsIn(Reason reason) {
        return allIn(Objects.requireNonNullElse(reason.remedy(), "")).stream()
                .flatMap(command -> command.asAction(reason.code()).stream());
    }

    public static String rewriteIn(String remedy, UnaryOperator<SuggestedCommand> change) {
        return IN_TEXT.matcher(remedy)
                .replaceAll(found -> Matcher.quoteReplacement(
                        change.apply(parse(found.group())).line()));
    }

    /** The inverse of {@link NextAction#commandLine}. It is empty for a command that only reads, or that lacks its target. */
    public Optional<NextAction> asAction(@Nullable ReasonCode resolves) {
        Map<String, String> arguments = new HashMap<>();
        for (int index = 3; index < words.size(); index++) {
            if (wordAt(index).startsWith("--")) {
                arguments.put(
                        wordAt(index).substring(2),
                        wordAt(index + 1).startsWith("--") ? "" : unquoted(wordAt(index + 1)));
            }
        }
        boolean needsReason = arguments.remove("reason") != null;
        return Optional.of(new NextAction(subject(), verb(), unquoted(wordAt(2)), arguments, needsReason, resolves))
                .filter(action -> hasTarget()
                        && (action.control().isPresent() || ACTIONS_ON_A_NODE.contains(subject() + " " + verb())));
    }

    public String line() {
        return String.join(" ", words);
    }

    public String subject() {
        return wordAt(0);
    }

    public String verb() {
        return wordAt(1);
    }

    public boolean has(String flag) {
        return words.contains(flag);
    }

    public boolean hasTarget() {
        return words.size() > 2 && !wordAt(2).startsWith("--");
    }

    /** Names the cluster, unless the command does so already, or has the id of a rollout or a campaign. */
    public SuggestedCommand inCluster(String cluster) {
        if (subject().equals("cluster")) {
            return Set.of("set", "show").contains(verb()) && !hasTarget() ? withTarget(cluster) : this;
        }
        boolean needsIt = ON_ONE_CLUSTER.contains(subject()) || (subject().equals("rollout") && !hasTarget());
        return needsIt ? withFlag("--cluster", cluster) : this;
    }

    /** Adds the flags that reach a server or a data folder, each with its value, if the command connects to one. */
    public SuggestedCommand connectedWith(String flags) {
        boolean connects = ON_ONE_CLUSTER.contains(subject())
                || (ON_AN_INSTALLATION.contains(subject())
                        && !Set.of("manifest", "kubeconfig").contains(verb()));
        List<String> all = new ArrayList<>(words);
        List<String> given = parse(flags).words;
        for (int index = 0; connects && index + 1 < given.size(); index += 2) {
            if (!has(given.get(index))) {
                all.addAll(given.subList(index, index + 2));
            }
        }
        return new SuggestedCommand(all);
    }

    /** Removes a flag and its value. */
    public SuggestedCommand without(String flag) {
        List<String> rest = new ArrayList<>(words);
        int index = words.indexOf(flag);
        if (index >= 0) {
            rest.subList(index, Math.min(index + 2, words.size())).clear();
        }
        return new SuggestedCommand(rest);
    }

    SuggestedCommand withTarget(String target) {
        List<String> all = new ArrayList<>(words);
        if (hasTarget()) {
            all.remove(2);
        }
        all.add(Math.min(2, all.size()), MessageText.shellQuoted(target));
        return new SuggestedCommand(all);
    }

    SuggestedCommand withFlag(String flag, @Nullable String value) {
        return value == null || has(flag)
                ? this
                : new SuggestedCommand(Stream.concat(words.stream(), Stream.of(flag, MessageText.shellQuoted(value)))
                        .toList());
    }

    SuggestedCommand withReason() {
        return withFlag("--reason", "TEXT");
    }

    private static String unquoted(String word) {
        return QUOTED.matcher(word).replaceAll("$1$2");
    }

    private String wordAt(int index) {
        return index < words.size() ? words.get(index) : "";
    }
}
