package dev.slipway.gateway.reload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReloaderTest {
    private final List<String> applied = new ArrayList<>();
    private String file = "old";
    private RuntimeException failure;
    private final Reloader<String> reloader = new Reloader<>("test", "old", this::read, settings -> {
        if (failure != null) {
            throw failure;
        }
        applied.add(settings);
    });

    @Test
    void aChangeIsAppliedOnceAndOnlyWhenItHoldsStill() {
        poll("old", "old", "ne", "invalid", "new");
        assertThat(applied).isEmpty();
        assertThat(reloader.refusal()).isNull();
        poll("new", "new");
        assertThat(applied).containsExactly("new");
    }

    @Test
    void aRefusalLastsUntilTheFileIsValidAgain() {
        poll("invalid", "invalid");
        assertThat(reloader.refusal()).isEqualTo("line 1 is wrong");
        poll("old", "old");
        assertThat(reloader.refusal()).isNull();
        assertThat(applied).isEmpty();
    }

    @Test
    void aChangeThatFailedHalfwayIsUndoneAndItsMessageIsNotQuoted() {
        failure = new IllegalStateException("hush");
        poll("new", "new");
        assertThat(reloader.refusal()).contains("IllegalStateException").doesNotContain("hush");
        failure = null;
        poll("old", "old");
        assertThat(applied).containsExactly("old");
    }

    private void poll(String... contents) {
        for (String content : contents) {
            file = content;
            reloader.poll();
        }
    }

    private String read() {
        if (file.equals("invalid")) {
            throw new IllegalArgumentException("line 1 is wrong");
        }
        return file;
    }
}
