package dev.slipway.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.planner.lease.LeaseManager;
import dev.slipway.simulation.CampaignReplica.PlantedCampaignBug;
import dev.slipway.simulation.FleetReplica.PlantedFleetBug;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/**
 * Deterministic simulation of the production logic of campaigns, policies and fleet rules over several modelled clusters. It needs no external
 * process.
 */
class CampaignSimulationIT {
    private static final int CI_RUNS = 300;
    private static final int FLEET_RUNS = 100;

    @BeforeAll
    static void silenceLeaseManager() {
        ((Logger) LoggerFactory.getLogger(LeaseManager.class)).setLevel(Level.WARN);
    }

    @Test
    void keepsEveryPromise() {
        campaigns(PlantedCampaignBug.NONE)
                .requireEveryPromise(
                        "a campaign",
                        CI_RUNS,
                        Stream.of(
                                        Stream.of(CampaignMember.State.values())
                                                .map(state -> "member " + state.wireName()),
                                        Stream.of(Campaign.State.values())
                                                .filter(Campaign.State::isFinished)
                                                .map(state -> "campaign " + state.wireName()),
                                        Stream.of(
                                                "CampaignHalted",
                                                "CampaignPaused",
                                                "WaveApproved",
                                                "crash before the campaign's commit",
                                                "crash after the campaign's commit"))
                                .flatMap(names -> names));
    }

    @Test
    void keepsEveryPromiseOfTheFleet() {
        fleets(PlantedFleetBug.NONE)
                .requireEveryPromise(
                        "policies under freezes and limits",
                        FLEET_RUNS,
                        Stream.of(
                                "FreezeAdded",
                                "FreezeLifted",
                                "FreezeExempted",
                                "ClusterPinned",
                                "ClusterUnpinned",
                                "ChannelMoved",
                                "StartCampaign",
                                "CampaignHalted",
                                "crash before the fleet's commit",
                                "crash after the fleet's commit"));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void plantedBugViolatesItsInvariant(PlantedCampaignBug bug) {
        assertThat(campaigns(bug).violates(bug.violates, CI_RUNS)).isTrue();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void plantedFleetBugViolatesItsInvariant(PlantedFleetBug bug) {
        assertThat(fleets(bug).violates(bug.violates, CI_RUNS)).isTrue();
    }

    @Test
    void sameSeedProducesSameTrace() {
        for (SeededRuns runs : List.of(campaigns(PlantedCampaignBug.NONE), fleets(PlantedFleetBug.NONE))) {
            LongStream.rangeClosed(1, 5)
                    .forEach(seed -> assertThat(runs.traceOf(seed))
                            .hasSizeGreaterThan(20)
                            .isEqualTo(runs.traceOf(seed)));
        }
    }

    private static SeededRuns campaigns(PlantedCampaignBug bug) {
        return new SeededRuns((seed, trace) -> CampaignRun.run(seed, bug, trace));
    }

    private static SeededRuns fleets(PlantedFleetBug bug) {
        return new SeededRuns((seed, trace) -> FleetRun.run(seed, bug, trace));
    }
}
