package dev.slipway.executor.node;

import java.util.List;

/**
 * What the state machine needs to know about the Job that disarms a revert guard.
 *
 * @param output what the script printed: the guard's outcome, and after a revert the journal's last lines
 */
public record DisarmFacts(JobFacts job, List<String> output) {}
