package dev.slipway.gateway.fleetlock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FleetLockClientTest {
    private final List<Node> nodes = List.of(
            node("w1", "1c09ca98649c4c7abc779cd04c96812e"),
            node("w2", "01234567-89ab-cdef-0123-456789abcdef"),
            node("w3", "ffffffffffffffffffffffffffffffff"),
            node("w4", "ffffffffffffffffffffffffffffffff"),
            node("w5", ""));

    @ParameterizedTest
    @CsvSource({
        "978a225b3d7b40e9acd7ce9b62f68444, w1",
        "583627a932274834a8ebd99f4ed41c0d, w2",
        "0123456789abcdef0123456789abcdef, w2",
        "W5, w5",
        "w3, w3",
        "ffffffffffffffffffffffffffffffff, w3 w4",
        "00000000000000000000000000000000, ''",
        "-, ''"
    })
    void anIdMatchesByZincatiIdMachineIdOrNodeName(String id, String expected) {
        assertThat(new FleetLockClient(id, "default")
                        .matchingNodes(nodes).stream().map(Node::name).collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                  | client_params.id
            {"client_params":                                   | not valid JSON
            []                                                  | client_params.id
            {"client_params": {"id": 7, "group": "a"}}          | client_params.id
            {"client_params": {"id": "a\\nb", "group": "a"}}     | client_params.id
            {"client_params": {"id": "w1"}}                     | client_params.group
            {"client_params": {"id": "w1", "group": "a b"}}     | client_params.group
            """)
    void aBadBodyIsRefusedWithItsCause(String body, String cause) {
        assertThatThrownBy(() -> read(body)).isInstanceOf(FleetLockError.class).hasMessageContaining(cause);
    }

    @Test
    void fieldsOfALaterClientAreIgnoredButAnEndlessBodyIsNot() throws IOException {
        assertThat(read("{\"client_params\": {\"id\": \"w1\", \"group\": \"default\", \"more\": 1}}")
                        .holder())
                .isEqualTo("fleetlock:w1");
        assertThatThrownBy(() -> read(" ".repeat(5000))).hasMessageContaining("limit");
    }

    private static FleetLockClient read(String body) throws IOException {
        return FleetLockClient.read(new ByteArrayInputStream(body.getBytes(UTF_8)));
    }

    private static Node node(String name, String machineId) {
        return new Node(
                "c",
                name,
                name,
                List.of(),
                "",
                null,
                true,
                null,
                false,
                null,
                Map.of(),
                new MachineIds(machineId, "", "", "", false),
                null,
                null,
                List.of(),
                List.of(),
                1,
                null,
                null);
    }
}
