package dev.slipway.executor.channel;

import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.task.ChannelQuery;
import dev.slipway.runtime.reconciler.KeyedActor;
import dev.slipway.runtime.reconciler.Reconciler;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the release channels of one campaign, or of the upgrade policies. It serves no cluster, so it may block its thread on the channel
 * servers.
 */
public final class ChannelReconciler implements Reconciler {
    private final KeyedActor actor;
    private final ChannelResolver channels;

    public ChannelReconciler(KeyedActor actor, ChannelResolver channels) {
        this.actor = actor;
        this.channels = channels;
    }

    @Override
    public Optional<Instant> reconcile(@Nullable Command command) {
        Map<String, ChannelQuery.Answer> known = actor.store().all(ChannelQuery.Answer.class).stream()
                .collect(Collectors.toMap(ChannelQuery.Answer::id, answer -> answer));
        List<Callable<ChannelQuery.Answer>> work = actor.store().all(ChannelQuery.class).stream()
                .<Callable<ChannelQuery.Answer>>map(
                        query -> () -> known.containsKey(query.id()) ? known.get(query.id()) : answer(query))
                .toList();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            actor.publish(
                    threads.invokeAll(work).stream().map(Future::resultNow).toList(), List.of());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return Optional.empty();
    }

    @Override
    public void close() {}

    private ChannelQuery.Answer answer(ChannelQuery query) throws InterruptedException {
        try {
            return new ChannelQuery.Answer(
                    query.campaignId(), query.id(), channels.resolve(query.action(), query.running()), null);
        } catch (ChannelResolver.UnresolvedChannelException e) {
            return new ChannelQuery.Answer(query.campaignId(), query.id(), query.action(), e.reason());
        }
    }
}
