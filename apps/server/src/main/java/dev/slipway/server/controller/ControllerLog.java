package dev.slipway.server.controller;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import org.slf4j.LoggerFactory;

/** The log of a controller that runs by itself, and so has no service to configure one. */
public final class ControllerLog {
    private ControllerLog() {}

    /** Logback would otherwise print the libraries' debug lines to standard output. */
    public static void keepToWarnings() {
        if (LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME) instanceof Logger root) {
            root.setLevel(Level.WARN);
        }
    }
}
