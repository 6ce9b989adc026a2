package dev.slipway.acceptance.simulation;

/** Unwinds a replica that has died. It is an error so that no production code catches it. */
@SuppressWarnings("serial")
final class Killed extends Error {
    Killed() {
        super(null, null, false, false);
    }
}
