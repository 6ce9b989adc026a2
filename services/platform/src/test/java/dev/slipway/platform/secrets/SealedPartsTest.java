package dev.slipway.platform.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Document;
import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.identity.Enrollment;
import dev.slipway.contracts.internal.CarriedSecrets;
import dev.slipway.contracts.internal.Checkpoint;
import dev.slipway.contracts.internal.Command;
import dev.slipway.contracts.internal.Credentials;
import dev.slipway.contracts.internal.KeptPassword;
import dev.slipway.contracts.internal.PlannerCommand;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.internal.Sealed;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.RolloutSpec;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.ResolvableType;

class SealedPartsTest {

    private static final Sealed OLD = new Sealed("old", "a");
    private static final Sealed NEW = new Sealed("new", "b");

    private static final Command.Header HEADER = new Command.Header("id", Requester.SLIPWAY, Instant.EPOCH);
    private static final RolloutSpec SPEC = RolloutSpec.of(new Action.RestartService(null));

    private static List<Document> documentsWith(Sealed sealed) {
        return List.of(
                new Credentials("c", sealed),
                new CarriedSecrets("c", "r", sealed),
                Checkpoint.blank("c")
                        .withUndecided(List.of(
                                new PlannerCommand.StartRollout(HEADER, "c", 1, SPEC, sealed, true, List.of(), false))),
                new KeptPassword(
                        "c",
                        "n",
                        sealed,
                        new Enrollment(Instant.EPOCH, false, null),
                        "hash",
                        Map.of("t", Instant.EPOCH)),
                new Report.Checked("c", "check", "uid", null, null, sealed));
    }

    @Test
    void onlyTheCiphertextChanges() {
        assertThat(documentsWith(OLD))
                .map(document -> SealedParts.replace(document, (part, purpose) -> NEW))
                .isEqualTo(documentsWith(NEW));
    }

    @Test
    void noDocumentHoldsACiphertextThatARotationWouldMiss() {
        List<Class<?>> sealing = MessageTypes.all().values().stream()
                .filter(Document.class::isAssignableFrom)
                .filter(type -> holdsSealed(ResolvableType.forClass(type), new HashSet<>()))
                .collect(Collectors.toList());

        assertThat(documentsWith(OLD))
                .allMatch(document -> SealedParts.TOPICS.contains(MessageTypes.topicOf(document.getClass())))
                .<Class<?>>map(Object::getClass)
                .containsExactlyInAnyOrderElementsOf(sealing);
    }

    private static boolean holdsSealed(ResolvableType type, Set<Type> seen) {
        Class<?> raw = type.toClass();
        Stream<ResolvableType> parts = raw.isRecord()
                ? Stream.of(raw.getRecordComponents()).map(part -> ResolvableType.forType(part.getGenericType()))
                : raw.isSealed()
                        ? Stream.of(raw.getPermittedSubclasses()).map(ResolvableType::forClass)
                        : Stream.of(type.getGenerics());
        return raw == Sealed.class || (seen.add(type.getType()) && parts.anyMatch(part -> holdsSealed(part, seen)));
    }
}
