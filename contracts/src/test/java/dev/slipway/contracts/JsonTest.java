package dev.slipway.contracts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {

    private static final RolloutSpec SPEC = RolloutSpec.of(new Action.Upgrade(Version.parse("v1.33.7+rke2r3"), null));
    private static final Rollout ROLLOUT = new Rollout(
            "r-1",
            "uid",
            "edge",
            SPEC,
            new Requester("admin", "CHG-1"),
            Rollout.State.PAUSED,
            Reason.of(ReasonCode.JOB_FAILED, "it failed").about(ObjectRef.node("a")),
            null,
            new Rollout.Progress(3, 1, 0, 1, 0),
            Rollout.Baseline.NONE,
            List.of(),
            null,
            List.of(),
            List.of(),
            Instant.EPOCH,
            Instant.EPOCH,
            null,
            null,
            4,
            List.of(),
            null,
            null,
            null,
            null);

    @Test
    void aRecordSurvivesTheRoundTrip() {
        assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(ROLLOUT), Rollout.class))
                .isEqualTo(ROLLOUT);
    }

    @Test
    void whatIsWrittenFitsItsSchemaAndADamagedCopyDoesNot() throws IOException {
        var schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(Files.readString(Path.of("schemas/dev.slipway.rollout.v1.json")));
        String json = Json.MAPPER.writeValueAsString(ROLLOUT);

        assertThat(schema.validate(Json.MAPPER.readTree(json))).isEmpty();
        assertThat(schema.validate(Json.MAPPER.readTree(json.replace("\"paused\"", "\"PAUSED\""))))
                .isNotEmpty();
    }

    @Test
    void aSpecNeedsOnlyItsAction() {
        assertThat(Json.MAPPER.readValue("""
                {"action": {"type": "upgrade", "version": "1.33.7-rke2r3"}, "drain": {}, "workerConcurrency": 1}""", RolloutSpec.class)).isEqualTo(SPEC);
    }

    @Test
    void aLaterReleasesFieldsAndCodesAreTolerated() {
        assertThat(Json.MAPPER.readValue("""
                {"code": "moon-too-full", "message": "m", "opensAt": "soon"}""", Reason.class)).isEqualTo(Reason.of(ReasonCode.UNKNOWN, "m"));
    }

    @Test
    void aMissingFieldIsNamed() {
        assertThatThrownBy(() -> Json.MAPPER.readValue("{\"code\": \"queued\"}", Reason.class))
                .hasMessageContaining("\"message\"");
    }

    @Test
    void theFormatsStoredInAClusterAreFixed() {
        Mark mark = new Mark(
                1, "home", "t7-ab", 7, 1, TokenStep.CLOSING, true, null, null, "j", TokenOutcome.VERIFIED, null, null);
        Ledger ledger = new Ledger(
                "i", 7, List.of(new Ledger.Entry("t7-ab", 7, "a", "u", Token.Kind.ROLLOUT, "r-1", null, null)));

        assertThat(mark.toJson()).isEqualTo("""
                {"format":1,"installation":"home","token":"t7-ab","sequence":7,"attempt":1,\
                "step":"closing","ownsCordon":true,"job":"j","outcome":"verified"}""");
        assertThat(ledger.toJson()).isEqualTo("""
                {"format":1,"installation":"i","sequence":7,"tokens":[\
                {"id":"t7-ab","sequence":7,"node":"a","nodeUid":"u","kind":"rollout","holder":"r-1"}]}""");
        assertThat(Mark.parse(mark.toJson())).isEqualTo(mark);
        assertThat(Ledger.parse(ledger.toJson())).contains(ledger);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "{",
                "[]",
                "{\"format\":2,\"token\":\"t\",\"installation\":\"i\",\"step\":\"closed\"}"
            })
    void anUnreadableMarkOrLedgerIsNeverTreatedAsClosedOrEmpty(String annotation) {
        assertThat(Mark.parse(annotation).step()).isEqualTo(TokenStep.UNKNOWN);
        assertThat(Ledger.parse(annotation)).isEmpty();
    }
}
