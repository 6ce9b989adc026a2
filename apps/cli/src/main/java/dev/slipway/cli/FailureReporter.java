package dev.slipway.cli;

import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.OutputFormat;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints why a command failed, always on standard error. Scripts take whatever is on standard output for the result, and
 * a refused command may have printed its plan there already.
 *
 * @param asJson whether to print one line of JSON, which is also valid YAML, and which a script can tell from the progress lines before it
 */
record FailureReporter(Console err, boolean asJson) {
    private static final Pattern STRUCTURED_OUTPUT = Pattern.compile("(?i)(-o[= ]?|--output[= ])(json|yaml)");

    /** The field {@code error} of the JSON. It has a code and objects only if the failure has a {@link Reason}. */
    record Description(
            int exitCode,
            @Nullable ReasonCode code,
            String message,
            List<String> details,
            List<ObjectRef> objects,
            @Nullable String remedy) {}

    /** Looks for the output format in the raw arguments, because a usage error leaves no parsed ones. */
    static FailureReporter of(Console err, List<String> arguments) {
        List<String> words =
                arguments.stream().takeWhile(word -> !word.equals("--")).toList();
        Stream<String> pairs =
                IntStream.range(1, words.size()).mapToObj(index -> words.get(index - 1) + " " + words.get(index));
        return new FailureReporter(
                err, Stream.concat(words.stream(), pairs).anyMatch(STRUCTURED_OUTPUT.asMatchPredicate()));
    }

    ExitCode report(Failure failure) {
        if (asJson) {
            err.show(List.of());
            err.write(OutputFormat.jsonLine(Map.of(
                    "error",
                    new Description(
                            failure.exitCode().number(),
                            failure.reason().map(Reason::code).orElse(null),
                            failure.message(),
                            failure.details(),
                            failure.reason().map(Reason::objects).orElse(List.of()),
                            failure.remedy().orElse(null)))));
        } else {
            err.print(StyledLine.of(failure.exitCode() == ExitCode.UNSAFE ? "Refused:" : "Error:", Style.BAD)
                    .plus(" " + failure.message()));
            failure.details().forEach(line -> err.print(StyledLine.of(line).indented()));
            failure.remedy()
                    .ifPresent(remedy ->
                            err.print(StyledLine.of(remedy, Style.REMEDY).indented()));
        }
        return failure.exitCode();
    }
}
