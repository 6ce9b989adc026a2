package dev.slipway.platform.metrics;

/** A bean whose gauges share one look at something, which it takes just before each scrape. */
@FunctionalInterface
public interface Sampler {
    void sample();
}
