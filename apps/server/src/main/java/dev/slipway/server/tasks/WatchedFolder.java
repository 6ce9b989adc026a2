package dev.slipway.server.tasks;

import dev.slipway.client.CampaignClient;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.formats.InputFiles;
import dev.slipway.formats.TranslatedInput;
import dev.slipway.formats.yaml.SourceText;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies the files in a folder when they change. It also applies them periodically, because a channel may have moved
 * or a node joined.
 */
public final class WatchedFolder implements ServeTask {
    private static final Duration AFTER_SUCCESS = Duration.ofMinutes(5);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);

    private final Path folder;
    private final Map<String, String> values;
    private final @Nullable String ownCluster;
    private List<SourceText> seen = List.of();
    private List<SourceText> applied = List.of();
    private Instant dueAt = Instant.MIN;

    public WatchedFolder(Path folder, Map<String, String> values, @Nullable String ownCluster) {
        this.folder = folder;
        this.values = values;
        this.ownCluster = ownCluster;
    }

    @Override
    public String reason() {
        return "a file in the watched folder asks for it";
    }

    @Override
    public List<Message> run(GatewayClient gateway, Instant now) {
        List<SourceText> before = seen;
        try {
            seen = Failure.checked(() -> InputFiles.read(List.of(folder), InputStream.nullInputStream()));
        } catch (Failure failure) {
            return List.of(Message.error("nothing was applied", failure));
        }
        // A half-written file may be valid and mean the wrong thing, so the files must be unchanged for two polls.
        if (seen.isEmpty() || !seen.equals(before) || (seen.equals(applied) && now.isBefore(dueAt))) {
            return List.of();
        }
        applied = seen;
        dueAt = now.plus(AFTER_SUCCESS);
        TranslatedInput translation = TranslatedInput.of(seen, values, now);
        List<Message> lines = new ArrayList<>(
                translation.diagnostics().stream().map(Message::of).toList());
        for (RuleStep step : RuleStep.of(translation.rules(), new RuleClient(gateway), false)) {
            try {
                lines.add(
                        Message.info(step.title() + ": " + step.request().get().message()));
            } catch (Failure failure) {
                dueAt = now.plus(AFTER_FAILURE);
                lines.add(Message.error(step.title(), failure));
            }
        }
        Set<String> failed = new HashSet<>();
        for (TranslatedInput.TranslatedRollout order : translation.rollouts()) {
            String name = String.valueOf(order.request().spec().name());
            try {
                if (!Collections.disjoint(order.after(), failed)) {
                    throw Failure.badInput("it waits for " + MessageText.list(order.after()));
                }
                lines.add(Message.info(name + ": "
                        + gateway.start(clusterOf(order), order.request()).message()));
            } catch (Failure failure) {
                failed.add(name);
                dueAt = now.plus(AFTER_FAILURE);
                lines.add(Message.error(name, failure));
            }
        }
        for (CampaignSpec campaign : translation.campaigns()) {
            try {
                lines.add(Message.info(campaign.name() + ": "
                        + new CampaignClient(gateway)
                                .start(new CampaignRequest(campaign))
                                .message()));
            } catch (Failure failure) {
                dueAt = now.plus(AFTER_FAILURE);
                lines.add(Message.error(String.valueOf(campaign.name()), failure));
            }
        }
        return lines;
    }

    private String clusterOf(TranslatedInput.TranslatedRollout order) {
        return Optional.ofNullable(order.cluster())
                .or(() -> Optional.ofNullable(ownCluster))
                .orElseThrow(() -> Failure.badInput("it names no cluster")
                        .withRemedy("give it metadata.cluster, or serve with --in-cluster"));
    }
}
