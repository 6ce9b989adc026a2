package dev.slipway.acceptance.docs;

import static dev.slipway.acceptance.docs.ReferencePage.blocks;
import static dev.slipway.acceptance.docs.ReferencePage.linkTo;
import static dev.slipway.acceptance.docs.ReferencePage.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.ExitCode;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates docs/reference/reason-codes.md from the comments in {@link ReasonCode}. */
class ReasonCodesReferenceTest {
    private static final String REMEDY = "Remedy:";
    private static final Pattern SUBJECT_OR_CONSTANT = Pattern.compile("(?m)^ {4}(?:// (.+)|([A-Z0-9_]+)\\(Kind\\.)");

    @Test
    void everyCodeHasAMeaningAndARemedy() {
        assertThat(ReasonCode.values()).allSatisfy(reason -> {
            Javadoc comment = Javadoc.of(reason);
            assertThat(comment.before(REMEDY)).as("the Javadoc of %s", reason).isNotBlank();
            assertThat(comment.after(REMEDY))
                    .as("the paragraph '%s' in the Javadoc of %s", REMEDY, reason)
                    .isNotBlank();
        });
    }

    @Test
    void thePageIsCurrent() throws IOException {
        Map<String, List<ReasonCode>> subjects = codesBySubject();
        assertThat(subjects.values().stream().flatMap(List::stream)).containsExactlyInAnyOrder(ReasonCode.values());

        String index = table(
                List.of("Subject", "Codes"),
                subjects.entrySet().stream()
                        .map(subject -> List.of(
                                linkTo(subject.getKey()),
                                subject.getValue().stream()
                                        .map(reason -> linkTo(reason.wireName()))
                                        .collect(Collectors.joining(", ")))));
        String kinds = table(
                List.of("Kind", "Exit code", "Meaning"),
                Stream.of(ReasonCode.Kind.values())
                        .map(kind -> List.of(
                                nameOf(kind),
                                String.valueOf(ExitCode.of(kind).number()),
                                Javadoc.of(kind).text())));
        String codes = blocks(subjects.entrySet().stream()
                .map(subject -> blocks(
                        "## " + subject.getKey(),
                        blocks(subject.getValue().stream().map(ReasonCodesReferenceTest::entry)))));
        ReferencePage.assertCurrent("reason-codes.md", Map.of("index", index, "kinds", kinds, "codes", codes));
    }

    private static String entry(ReasonCode reason) {
        Javadoc comment = Javadoc.of(reason);
        return blocks(
                "### " + reason.wireName(),
                comment.before(REMEDY),
                "**What to do:** " + comment.after(REMEDY),
                "*Kind: %s (exit %d, HTTP %d). %s be waived.*"
                        .formatted(
                                nameOf(reason.kind()),
                                ExitCode.of(reason.kind()).number(),
                                new ApiRefusal(Reason.of(reason, "")).problem().status(),
                                Waiver.WAIVABLE.contains(reason) ? "Can" : "Cannot"));
    }

    private static String nameOf(ReasonCode.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** A line comment among the constants names the subject of those that follow it. */
    private static Map<String, List<ReasonCode>> codesBySubject() throws IOException {
        Map<String, List<ReasonCode>> subjects = new LinkedHashMap<>();
        List<ReasonCode> current = new ArrayList<>();
        Matcher line = SUBJECT_OR_CONSTANT.matcher(Files.readString(Javadoc.sourceOf(ReasonCode.class)));
        while (line.find()) {
            if (line.group(1) != null) {
                current = subjects.computeIfAbsent(line.group(1), subject -> new ArrayList<>());
            } else {
                current.add(ReasonCode.valueOf(line.group(2)));
            }
        }
        subjects.values().forEach(codes -> codes.sort(Comparator.comparing(ReasonCode::wireName)));
        return subjects;
    }
}
