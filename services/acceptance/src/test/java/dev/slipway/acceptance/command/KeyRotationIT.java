package dev.slipway.acceptance.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.testbed.Running;
import dev.slipway.platform.secrets.Cipher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A data folder's key. ProductionIT rotates an installation's. */
class KeyRotationIT extends Simulation {

    @Test
    void aFolderMovesToANewKeyByCommandOrByVariablesAndThenNeedsNoOther() throws IOException {
        cluster("edge", 1);
        Path data = slipway.home().resolve("data");
        Running serve = serve();
        run("cluster add edge --kubeconfig ~/edge.yaml --data-dir ~/data").assertSuccess();
        String enrolled = run("identity enroll spare --cluster edge --data-dir ~/data")
                .assertSuccess()
                .stdout();
        assertThat(run("key rotate --data-dir ~/data").assertExit(2).stderr()).contains("in use by process");
        stop(serve);
        String first = Files.readString(data.resolve("encryption-key"));

        assertThat(run("key rotate --data-dir ~/data").assertSuccess().stdout()).contains("Every record is sealed");

        String second = Files.readString(data.resolve("encryption-key"));
        assertThat(second).isNotEqualTo(first);
        assertThat(data.resolve("previous-encryption-keys")).hasContent(first);
        Files.delete(data.resolve("previous-encryption-keys"));
        Files.delete(data.resolve("encryption-key"));

        slipway.set("SLIPWAY_ENCRYPTION_KEY", Cipher.newKey()).set("SLIPWAY_PREVIOUS_ENCRYPTION_KEYS", second);
        stop(serve().awaitOutput("Every record is sealed"));

        slipway.set("SLIPWAY_PREVIOUS_ENCRYPTION_KEYS", "");
        assertThat(run("identity enroll spare --cluster edge --data-dir ~/data")
                        .assertSuccess()
                        .stdout())
                .isEqualTo(enrolled);
        run("backup ~/data.zip --data-dir ~/data").assertSuccess();
    }

    private Running serve() {
        return spawn("serve --port 0 --data-dir ~/data").awaitOutput("Slipway is serving");
    }

    private static void stop(Running serve) {
        serve.signal("TERM").awaitExit().assertSuccess();
    }
}
