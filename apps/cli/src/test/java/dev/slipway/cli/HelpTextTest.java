package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class HelpTextTest {
    @Test
    void upgradeListsItsCommonFlagsFirstAndTheRestBySubject() {
        assertThat(help("upgrade", "--help"))
                .containsSubsequence(
                        "Common options:",
                        "--to=",
                        "--dry-run",
                        "--worker-concurrency=",
                        "Connection options:",
                        "--kubeconfig=",
                        "Drain options:",
                        "--drain-timeout=",
                        "Other options:",
                        "--help");
    }

    @Test
    void groupingLosesNoFlagAndRepeatsNone() {
        String help = help("upgrade", "--help");

        assertThat(Slipway.commands(name -> true)
                        .getSubcommands()
                        .get("upgrade")
                        .getCommandSpec()
                        .options())
                .filteredOn(option -> !option.hidden() && !option.negatable())
                .hasSizeGreaterThan(40)
                .allSatisfy(option -> assertThat(help.lines()
                                .filter(line -> line.matches(" {2}(-., | {4})" + option.longestName() + "([= ].*)?")))
                        .as(option.longestName())
                        .hasSize(1));
    }

    @Test
    void theCommandsAreGroupedAndAShortListOfFlagsIsNot() {
        assertThat(help("--help"))
                .containsSubsequence(
                        "Upgrade and restart:",
                        "  upgrade",
                        "Follow and control:",
                        "  status",
                        "Run and maintain Slipway:",
                        "  completion");
        assertThat(help("node", "holds", "--help")).contains("\nOptions:\n").doesNotContain("Common options");
    }

    @Test
    void noHelpTextMakesPicocliWarn() {
        PrintStream before = System.err;
        ByteArrayOutputStream warnings = new ByteArrayOutputStream();
        System.setErr(new PrintStream(warnings, true, StandardCharsets.UTF_8));
        try {
            renderAll(Slipway.commands(name -> true));
        } finally {
            System.setErr(before);
        }

        assertThat(warnings.toString(StandardCharsets.UTF_8)).doesNotContain("picocli");
    }

    private static void renderAll(CommandLine command) {
        assertThat(command.getUsageMessage()).isNotBlank();
        command.getSubcommands().values().forEach(HelpTextTest::renderAll);
    }

    private static String help(String... arguments) {
        return CliRun.of(Map.of(), arguments).out();
    }
}
