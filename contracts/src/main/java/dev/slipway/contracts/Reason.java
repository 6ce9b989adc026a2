package dev.slipway.contracts;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Explains why something waits, failed or was refused. The text has no elapsed time, so it stays the same for as long
 * as the cause does.
 *
 * @param code the stable code that programs act on
 * @param message the cause, in one line
 * @param objects the objects that are responsible, up to 50 of them
 * @param remedy what an operator can do; absent if the wait ends by itself
 */
public record Reason(
        ReasonCode code,
        String message,
        List<ObjectRef> objects,
        @Nullable String remedy) {

    public static final int MAX_OBJECTS = 50;

    private static final int MAX_SUBJECTS = 10;

    public Reason {
        objects = objects.stream().distinct().limit(MAX_OBJECTS).toList();
    }

    public static Reason of(ReasonCode code, String message) {
        return new Reason(code, message, List.of(), null);
    }

    public Reason about(ObjectRef... responsible) {
        return about(List.of(responsible));
    }

    public Reason about(List<ObjectRef> responsible) {
        return new Reason(code, message, responsible, remedy);
    }

    public Reason withRemedy(String next) {
        return new Reason(code, message, objects, next);
    }

    /** Merges similar reasons. The first keeps its message, and each of the others is named by its first object. */
    public static Reason summaryOf(List<Reason> alike) {
        Reason first = alike.getFirst();
        List<ObjectRef> subjects = alike.stream()
                .flatMap(reason -> reason.objects.stream().limit(1))
                .distinct()
                .toList();
        List<String> others = subjects.stream().skip(1).map(ObjectRef::path).toList();
        return new Reason(
                first.code,
                first.message + (others.isEmpty() ? "" : "; likewise " + MessageText.list(others)),
                Stream.concat(subjects.stream(), alike.stream().flatMap(reason -> reason.objects.stream()))
                        .toList(),
                first.remedy);
    }

    /** Merges the reasons that have the same first object. The tenth result also stands for any further objects. */
    public static List<Reason> oneForEachSubject(List<Reason> alike) {
        List<Reason> each = alike.stream()
                .collect(Collectors.groupingBy(
                        reason -> reason.objects.stream().findFirst(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(Reason::summaryOf)
                .toList();
        return each.size() <= MAX_SUBJECTS
                ? each
                : Stream.concat(
                                each.stream().limit(MAX_SUBJECTS - 1),
                                Stream.of(summaryOf(each.subList(MAX_SUBJECTS - 1, each.size()))))
                        .toList();
    }

    /** Whether the two reasons differ only in their wording, if at all. */
    public boolean hasSameCause(Reason other) {
        return code == other.code && objects.equals(other.objects);
    }
}
