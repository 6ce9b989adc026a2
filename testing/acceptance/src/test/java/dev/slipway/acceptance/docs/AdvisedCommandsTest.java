package dev.slipway.acceptance.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.Slipway;
import dev.slipway.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Checks every command that a message or a reason code's comment quotes, whichever service or code it belongs to. */
class AdvisedCommandsTest {
    private static final Pattern QUOTED = Pattern.compile("(?:`|\\{@code )slipway ([^`}|\\n]+)");

    /** What Java puts between the pieces of one text. */
    private static final Pattern CONCATENATION = Pattern.compile("\"\\s*\\+(?:[^\";]*?\\+)?\\s*\"");

    @Test
    void eachExistsAndHasTheFlagsThatItIsGiven() throws IOException {
        CommandLine slipway = Slipway.commands(name -> true);
        List<String> advised = new ArrayList<>();
        for (String folder : List.of("apps", "contracts", "libs", "services")) {
            try (Stream<Path> files = Files.walk(Checkout.file(folder))) {
                for (Path file : files.filter(each -> each.toString().matches(".*/src/main/java/.*\\.java"))
                        .toList()) {
                    String source = CONCATENATION
                            .matcher(Files.readString(file))
                            .replaceAll(joint -> joint.group().matches("\"\\s*\\+\\s*\"") ? "" : "VALUE");
                    QUOTED.matcher(source).results().forEach(found -> advised.add(found.group(1)));
                }
            }
        }

        assertThat(advised).hasSizeGreaterThan(150).allSatisfy(line -> check(slipway, line));
    }

    private static void check(CommandLine slipway, String line) {
        CommandLine command = slipway;
        for (String word : line.split("[ \"=]+")) {
            if (word.startsWith("--")) {
                assertThat(command.getCommandSpec().findOption(word.replace("VALUE", "")))
                        .as("%s in %s", word, line)
                        .isNotNull();
            } else if (word.matches("[a-z-]+") && !command.getSubcommands().isEmpty()) {
                assertThat(command.getSubcommands()).as(line).containsKey(word);
                command = command.getSubcommands().get(word);
            }
        }
    }
}
