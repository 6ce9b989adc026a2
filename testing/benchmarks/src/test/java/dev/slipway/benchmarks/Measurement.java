package dev.slipway.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * Prints a measurement, and its target if it has one. A benchmark fails on a safety violation, but never on a missed
 * target.
 */
final class Measurement {
    private Measurement() {}

    static void print(String what, String format, Object... values) {
        System.out.printf(Locale.ROOT, "%-72s %s%n", what, String.format(Locale.ROOT, format, values));
    }

    static void under(double target, String unit, String what, double value) {
        printWithTarget(what, value, unit, "under", target, value < target);
    }

    static void atMost(double target, String unit, String what, double value) {
        printWithTarget(what, value, unit, "at most", target, value <= target);
    }

    static void atLeast(double target, String unit, String what, double value) {
        printWithTarget(what, value, unit, "at least", target, value >= target);
    }

    static String verdict(boolean met) {
        return met ? "met" : "MISSED";
    }

    static Duration timed(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }

    static double seconds(Duration time) {
        return time.toNanos() / 1e9;
    }

    /** Uses the nearest-rank method, so with fewer than 100 samples the 99th percentile is the maximum. */
    static double percentileMillis(int percent, List<Duration> times) {
        return seconds(times.stream().sorted().toList().get(Math.ceilDiv(percent * times.size(), 100) - 1)) * 1000;
    }

    private static void printWithTarget(
            String what, double value, String unit, String bound, double target, boolean met) {
        print(what, "%s %s (target: %s %s, %s)", round(value), unit, bound, round(target), verdict(met));
    }

    private static String round(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
