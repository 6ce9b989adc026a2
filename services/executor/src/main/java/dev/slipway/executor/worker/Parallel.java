package dev.slipway.executor.worker;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Calls to a cluster, side by side. Its bulkhead bounds how many are in flight. */
public final class Parallel {
    private Parallel() {}

    /** The results in the order of the inputs. An interrupt reaches every call. */
    public static <T, R> List<R> map(List<T> inputs, Function<T, R> call) {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<R>> calls = inputs.stream()
                    .map(input -> threads.submit(() -> call.apply(input)))
                    .toList();
            threads.close();
            return calls.stream().map(Parallel::resultOf).toList();
        }
    }

    private static <R> R resultOf(Future<R> call) {
        if (call.state() == Future.State.FAILED && call.exceptionNow() instanceof RuntimeException failure) {
            throw failure;
        }
        return call.resultNow();
    }
}
