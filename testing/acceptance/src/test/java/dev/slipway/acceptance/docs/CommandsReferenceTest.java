package dev.slipway.acceptance.docs;

import static dev.slipway.acceptance.docs.ReferencePage.blocks;
import static dev.slipway.acceptance.docs.ReferencePage.code;
import static dev.slipway.acceptance.docs.ReferencePage.codeList;
import static dev.slipway.acceptance.docs.ReferencePage.linkTo;
import static dev.slipway.acceptance.docs.ReferencePage.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Slipway;
import dev.slipway.client.ExitCode;
import dev.slipway.testkit.Checkout;
import java.io.IOException;
import java.lang.reflect.Member;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Generates docs/reference/commands.md from picocli's model of the CLI. */
class CommandsReferenceTest {
    private static final Pattern QUOTED_COMMAND = Pattern.compile("`slipway ([^`]+)`");
    private static final Pattern VARIABLE = Pattern.compile("\"(SLIPWAY_[A-Z_]+)\"");

    /** A smaller group is repeated under each of its commands, which is easier to read than a link. */
    private static final int MIN_GROUP_SIZE = 3;

    /** A group that this share of the commands take is listed once, with the commands that do not take it. */
    private static final double MIN_GLOBAL_SHARE = 0.8;

    private final CommandSpec root = Slipway.commands(name -> true).getCommandSpec();
    private final List<CommandSpec> commands = descendantsOf(root).toList();
    private final List<CommandSpec> leaves =
            commands.stream().filter(command -> command.subcommands().isEmpty()).toList();

    /** The headings of the options that commands share, by the class that declares them. Several classes may share one. */
    private static final Map<String, String> HEADINGS = Map.ofEntries(
            Map.entry("TargetFlags", "Connection options"),
            Map.entry("StartFlags", "Confirmation and dry run options"),
            Map.entry("YesFlag", "Confirmation and dry run options"),
            Map.entry("SpecFlags", "Rollout options"),
            Map.entry("DrainFlags", "Drain options"),
            Map.entry("GateFlags", "Schedule and hook options"),
            Map.entry("HealthFlags", "Gate and snapshot options"),
            Map.entry("JobFlags", "Job and image options"),
            Map.entry("InputFlags", "Input file options"),
            Map.entry("AmendmentFlags", "Amendment options"),
            Map.entry("ControllerFlags", "Custom resource and discovery options"),
            Map.entry("PodRuleFlags", "Pod options"),
            Map.entry("WaveFlags", "Wave options"),
            Map.entry("ClusterPolicyFlags", "Cluster policy options"),
            Map.entry("PolicyFlags", "Cluster policy options"),
            Map.entry("PrintCommand", "Kafka output options"));

    /**
     * The options of one command that belong together.
     *
     * @param heading the name of the declaring class, if that has no entry in {@link #HEADINGS}
     * @param rows one table row for each option
     */
    private record OptionGroup(String heading, List<List<String>> rows) {}

    @Test
    void thePageIsCurrent() throws IOException {
        Map<OptionGroup, List<CommandSpec>> users = new LinkedHashMap<>();
        for (CommandSpec command : leaves) {
            groupsOf(command)
                    .forEach(group -> users.computeIfAbsent(group, unused -> new ArrayList<>())
                            .add(command));
        }
        List<OptionGroup> global = users.keySet().stream()
                .filter(group -> users.get(group).size() >= leaves.size() * MIN_GLOBAL_SHARE)
                .toList();
        List<OptionGroup> shared = users.keySet().stream()
                .filter(group -> !global.contains(group)
                        && users.get(group).size() > 1
                        && group.rows().size() >= MIN_GROUP_SIZE)
                .sorted(Comparator.comparing(OptionGroup::heading))
                .toList();
        assertThat(shared)
                .extracting(OptionGroup::heading)
                .as("the headings of the shared options, which come from HEADINGS")
                .doesNotHaveDuplicates()
                .containsExactlyInAnyOrderElementsOf(Set.copyOf(HEADINGS.values()));

        ReferencePage.assertCurrent(
                "commands.md",
                Map.of(
                        "index", index(),
                        "global-options",
                                optionTable(global.stream()
                                        .flatMap(group -> globalRows(group, users.get(group)))
                                        .toList()),
                        "exit-codes", exitCodes(),
                        "commands", blocks(commands.stream().map(command -> entry(command, global, shared))),
                        "shared-options",
                                blocks(shared.stream()
                                        .map(group -> blocks("### " + group.heading(), optionTable(group.rows()))))));
    }

    @Test
    void thePageNamesEveryVariableThatTheCliReads() throws IOException {
        Set<String> variables = new TreeSet<>();
        for (String module : List.of("apps/cli", "apps/server", "libs/client")) {
            try (Stream<Path> files = Files.walk(Checkout.file(module + "/src/main/java"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    VARIABLE.matcher(Files.readString(file))
                            .results()
                            .forEach(found -> variables.add(code(found.group(1))));
                }
            }
        }

        assertThat(variables).contains("`SLIPWAY_URL`");
        assertThat(Files.readString(Checkout.file("docs/reference/commands.md")))
                .contains(variables);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reason-codes.md", "settings.md", "metrics.md"})
    void theCommandsThatAnotherPageSuggestsExist(String page) throws IOException {
        List<String> lines = QUOTED_COMMAND
                .matcher(Files.readString(Checkout.file("docs/reference/" + page)))
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(lines).isNotEmpty().allSatisfy(line -> {
            CommandSpec command = root;
            for (String word : line.split(" ", -1)) {
                if (word.startsWith("--")) {
                    assertThat(command.optionsMap())
                            .as("the options in `slipway %s`", line)
                            .containsKey(word);
                } else if (!command.subcommands().isEmpty()) {
                    assertThat(command.subcommands())
                            .as("the commands in `slipway %s`", line)
                            .containsKey(word);
                    command = command.subcommands().get(word).getCommandSpec();
                }
            }
        });
    }

    private Stream<List<String>> globalRows(OptionGroup group, List<CommandSpec> users) {
        String others = codeList(
                leaves.stream().filter(command -> !users.contains(command)).map(CommandSpec::qualifiedName));
        String exception = others.isEmpty() ? "" : " It is not an option of " + others + ".";
        return group.rows().stream().map(row -> List.of(row.get(0), row.get(1), row.get(2) + exception));
    }

    private String index() {
        return table(
                List.of("Command", "Purpose"),
                root.subcommands().values().stream()
                        .map(CommandLine::getCommandSpec)
                        .map(command -> List.of(
                                linkTo(command.qualifiedName()),
                                command.usageMessage().description()[0])));
    }

    private String exitCodes() {
        Map<String, String> meanings = root.usageMessage().exitCodeList();
        assertThat(meanings.keySet())
                .containsExactlyElementsOf(Stream.of(ExitCode.values())
                        .map(exit -> String.valueOf(exit.number()))
                        .toList());
        return table(
                List.of("Exit code", "Meaning"),
                meanings.entrySet().stream().map(exit -> List.of(exit.getKey(), exit.getValue())));
    }

    private static String entry(CommandSpec command, List<OptionGroup> global, List<OptionGroup> shared) {
        String description =
                blocks(Stream.of(command.usageMessage().description()).map(CommandsReferenceTest::markdown));
        assertThat(description)
                .as("the description of %s", command.qualifiedName())
                .isNotBlank();
        List<OptionGroup> groups = groupsOf(command);
        List<List<String>> rows = Stream.concat(
                        command.positionalParameters().stream()
                                .filter(argument -> !argument.hidden())
                                .map(CommandsReferenceTest::row),
                        groups.stream()
                                .filter(group -> !global.contains(group) && !shared.contains(group))
                                .flatMap(group -> group.rows().stream()))
                .toList();
        String links = groups.stream()
                .filter(shared::contains)
                .map(group -> linkTo(group.heading()))
                .collect(Collectors.joining(", "));
        String subcommands = command.subcommands().values().stream()
                .map(subcommand -> linkTo(subcommand.getCommandSpec().qualifiedName()))
                .collect(Collectors.joining(", "));
        String examples = String.join("\n", command.usageMessage().footer())
                .formatted()
                .stripIndent()
                .strip();
        return blocks(
                (command.parent().parent() == null ? "### " : "#### ") + command.qualifiedName(),
                description,
                subcommands.isEmpty() ? "" : "Subcommands: " + subcommands + ".",
                optionTable(rows),
                links.isEmpty() ? "" : "Shared options: " + links + ".",
                examples.isEmpty() ? "" : "```sh\n" + examples + "\n```");
    }

    private static String optionTable(List<List<String>> rows) {
        return rows.isEmpty() ? "" : table(List.of("Argument or option", "Default", "Meaning"), rows.stream());
    }

    /** The help texts give a default as a sentence that starts with "Default:", which gets a column of its own here. */
    private static List<String> row(ArgSpec argument) {
        String description = markdown(String.join(" ", argument.description()));
        Matcher stated = Pattern.compile("Default: (.*?)\\.(?: |$)").matcher(description);
        String defaultValue = stated.find() ? stated.group(1) : argument.required() ? "required" : "";
        String meaning = stated.replaceFirst("").strip();
        assertThat(meaning)
                .as(
                        "what %s in %s does, apart from its default",
                        syntaxOf(argument), argument.command().qualifiedName())
                .matches("[A-Z].*\\.");
        return List.of(syntaxOf(argument), defaultValue, meaning);
    }

    private static String syntaxOf(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option)) {
            return code(argument.paramLabel() + (argument.isMultiValue() ? "..." : ""));
        }
        String value = option.arity().max() == 0
                ? ""
                : " " + option.paramLabel() + (option.splitRegex().isEmpty() ? "" : "[,...]");
        return codeList(Stream.of(option.names())
                .map(name -> option.negatable() ? name.replaceFirst("^--(no-)?", "--[no-]") : name)
                .map(name -> name.startsWith("--") ? name + value : name));
    }

    /** Puts flags and variables in code spans, and escapes what Markdown would interpret, outside the existing spans. */
    private static String markdown(String help) {
        return Pattern.compile("`[^`]*`|(?<![\\w-])--[a-z][a-z-]*|\\$[A-Z_]+[\\w/]*|[*<]")
                .matcher(help.replace("%n", " ").replace("%%", "%"))
                .replaceAll(found -> Matcher.quoteReplacement(
                        switch (found.group().charAt(0)) {
                            case '`' -> found.group();
                            case '*', '<' -> "\\" + found.group();
                            default -> code(found.group());
                        }));
    }

    private static List<OptionGroup> groupsOf(CommandSpec command) {
        Map<String, List<List<String>>> rows = new LinkedHashMap<>();
        for (OptionSpec option : command.options()) {
            if (!option.hidden()) {
                String declaredBy =
                        ((Member) option.userObject()).getDeclaringClass().getSimpleName();
                rows.computeIfAbsent(HEADINGS.getOrDefault(declaredBy, declaredBy), unused -> new ArrayList<>())
                        .add(row(option));
            }
        }
        return rows.entrySet().stream()
                .map(group -> new OptionGroup(group.getKey(), group.getValue()))
                .toList();
    }

    private static Stream<CommandSpec> descendantsOf(CommandSpec parent) {
        return parent.subcommands().values().stream()
                .distinct()
                .map(CommandLine::getCommandSpec)
                .filter(command -> !command.usageMessage().hidden())
                .flatMap(command -> Stream.concat(Stream.of(command), descendantsOf(command)));
    }
}
