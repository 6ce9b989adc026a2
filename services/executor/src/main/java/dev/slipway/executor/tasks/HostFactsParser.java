package dev.slipway.executor.tasks;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.fleet.HostFacts;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what {@code host-facts.sh} prints. */
public final class HostFactsParser {

    private static final int MAX_TEXT = 200;
    private static final int KIB = 1024;
    private static final Pattern FOLDER = Pattern.compile("(\\d{1,15}) (\\d{1,15}) (rw|ro) (\\S+) (/.*)");

    private final List<String> lines;

    private HostFactsParser(List<String> lines) {
        this.lines = lines;
    }

    /** Returns empty unless the output is whole and shows that the host's programs worked. A kubelet cuts a long message short. */
    public static Optional<HostFacts> parse(String output) {
        List<String> lines = output.lines().toList();
        return lines.contains("end")
                ? Optional.of(new HostFactsParser(lines).facts()).filter(facts -> facts.dataFolder() != null)
                : Optional.empty();
    }

    private HostFacts facts() {
        return new HostFacts(
                number("cgroup", 2).map(Long::intValue).orElse(null),
                text("cgroup-v1-allowed").isPresent(),
                text("systemd").isPresent(),
                text("unit").orElse(null),
                text("binary").orElse(null),
                number("binary-bytes", Long.MAX_VALUE).orElse(null),
                text("binary-version").orElse(null),
                text("rpm").orElse(null),
                folder("binary-folder"),
                folder("data-folder"),
                folder("image-folder"),
                folder("unit-folder"),
                folder("state-folder"),
                number("unpacked-kib", Long.MAX_VALUE).map(size -> size * KIB).orElse(null),
                number("image-gc-threshold", 100).map(Long::intValue).orElse(null),
                text("template").orElse(null),
                values("edited")
                        .map(file -> MessageText.excerpt(file, MAX_TEXT))
                        .toList(),
                values("dropped").flatMap(names -> Stream.of(names.split(" "))).toList());
    }

    private HostFacts.@Nullable Folder folder(String name) {
        return text(name)
                .map(FOLDER::matcher)
                .filter(Matcher::matches)
                .map(found -> new HostFacts.Folder(
                        found.group(5),
                        Long.parseLong(found.group(1)) * KIB,
                        Long.parseLong(found.group(2)) * KIB,
                        found.group(3).equals("rw"),
                        found.group(4).equals("-") ? null : found.group(4)))
                .orElse(null);
    }

    private Optional<Long> number(String name, long max) {
        return text(name)
                .filter(text -> text.matches("\\d{1,15}"))
                .map(Long::valueOf)
                .filter(value -> value <= max);
    }

    private Optional<String> text(String name) {
        return values(name).findFirst().map(text -> MessageText.excerpt(text, MAX_TEXT));
    }

    private Stream<String> values(String name) {
        return lines.stream()
                .filter(line -> line.startsWith(name + "="))
                .map(line -> line.substring(name.length() + 1).strip());
    }
}
