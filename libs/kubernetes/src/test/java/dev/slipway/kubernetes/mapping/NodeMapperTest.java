package dev.slipway.kubernetes.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.cluster.Platform;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.mark.Mark;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeMapperTest {

    @Test
    void aNodeThatHasReportedNothingIsAWorkerThatIsNotReady() {
        assertThat(NodeMapper.of("c", bare().build()))
                .isEqualTo(new Node("c", "n", "u", List.of(), "", null, false, null, false, null, Map.of(), 0));
    }

    @ParameterizedTest
    @CsvSource({"etcd, ETCD", "control-plane, CONTROL_PLANE", "master, CONTROL_PLANE"})
    void aRoleDependsOnlyOnTheLabelKey(String key, NodeRole role) {
        var node = bare().editMetadata()
                .addToLabels("node-role.kubernetes.io/" + key, "")
                .endMetadata();

        assertThat(NodeMapper.of("c", node.build()).roles()).containsExactly(role);
    }

    @ParameterizedTest
    @CsvSource({
        "True, MemberNotLearner, HEALTHY",
        "False, MemberIsLearner, LEARNER",
        "False, NotAMember, NOT_A_MEMBER",
        "False, Unhealthy, UNHEALTHY",
        "Unknown, , UNHEALTHY"
    })
    void readsTheVoterCondition(String status, String reason, EtcdVoterStatus voter) {
        var node = bare().withNewStatus()
                .addNewCondition()
                .withType("EtcdIsVoter")
                .withStatus(status)
                .withReason(reason)
                .endCondition()
                .endStatus();

        assertThat(NodeMapper.of("c", node.build()).voter()).isEqualTo(voter);
    }

    @Test
    void aDamagedMarkKeepsItsNodeOut() {
        var node = bare().editMetadata().addToAnnotations(Mark.ANNOTATION, "{").endMetadata();

        assertThat(NodeMapper.of("c", node.build()).hasOpenMark()).isTrue();
    }

    private static NodeBuilder bare() {
        return new NodeBuilder().withNewMetadata().withName("n").withUid("u").endMetadata();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ["agent","--with-node-id"]                  | true
        ["agent","--with-node-id","true"]           | true
        ["agent","--with-node-id","--token","***"]  | true
        ["agent","--with-node-id","false"]          | false
        ["agent"]                                   | false
        not JSON                                    | false
        """)
    void readsTheMachineIdsAndWhetherTheNodeNameHasAnId(String arguments, boolean withNodeId) {
        var node = new NodeBuilder()
                .withNewMetadata()
                .withName("n")
                .withUid("u")
                .addToAnnotations("k3s.io/node-args", arguments)
                .endMetadata()
                .withNewStatus()
                .withNewNodeInfo()
                .withKubeletVersion("v1.33.5+k3s1")
                .withMachineID("m")
                .withSystemUUID("AB")
                .withBootID("b")
                .endNodeInfo()
                .endStatus()
                .build();

        assertThat(NodeMapper.of("c", node).machine()).isEqualTo(new MachineIds("m", "ab", "b", "", withNodeId));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rke2 | ["server"]                                    | canal
            rke2 | ["server","--cni","multus","--cni","cilium"]  | multus,cilium
            k3s  | ["server","--flannel-backend","wireguard-native"] | flannel
            k3s  | ["server","--flannel-backend","none"]         | none
            """)
    void readsAServersCniAndOperatingSystem(String distribution, String arguments, String cni) {
        var node = bare().editMetadata()
                .addToLabels("node-role.kubernetes.io/control-plane", "true")
                .addToAnnotations(distribution + ".io/node-args", arguments)
                .endMetadata()
                .withNewStatus()
                .withNewNodeInfo()
                .withOsImage("Ubuntu 22.04.4 LTS")
                .endNodeInfo()
                .endStatus()
                .build();

        Platform platform = Platform.of(List.of(NodeMapper.of("c", node)));

        assertThat(platform.cnis()).containsExactly(cni);
        assertThat(platform.operatingSystems()).containsExactly("Ubuntu 22");
    }
}
