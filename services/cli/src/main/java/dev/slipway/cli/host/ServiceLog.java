package dev.slipway.cli.host;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.util.FileSize;
import dev.slipway.platform.service.RepeatFilter;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.logging.LoggingSystem;

/** Keeps the logs of services and libraries off the terminal, which belongs to the command. */
public final class ServiceLog {
    private static final String PATTERN = "%d{yyyy-MM-dd'T'HH:mm:ss.SSS'Z',UTC} %-5level [%thread] %logger{30}: %msg%n";
    private static final String APPENDER = "data-folder";
    private static final List<String> TALKATIVE =
            List.of("kafka", "org.apache", "state.change.logger", "org.springframework");

    private ServiceLog() {}

    /** For the time before the data folder is known. */
    public static void discard() {
        // Otherwise each service would set logging up afresh as it starts.
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        context().reset();
        context().getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    }

    /** Keeps a stack trace that the user is spared, if there is a log by now. */
    public static void record(RuntimeException fault) {
        if (context().getLogger(Logger.ROOT_LOGGER_NAME).getAppender(APPENDER) != null) {
            context().getLogger(ServiceLog.class).error("the command failed", fault);
        }
    }

    /** Appends to the file, and keeps three older ones of 10 MB. */
    static void writeTo(Path file) {
        discard();
        LoggerContext context = context();
        var encoder = new PatternLayoutEncoder();
        encoder.setContext(context);
        encoder.setPattern(PATTERN);
        encoder.start();

        var appender = new RollingFileAppender<ILoggingEvent>();
        appender.setContext(context);
        appender.setName(APPENDER);
        appender.setFile(file.toString());
        appender.setEncoder(encoder);

        var older = new FixedWindowRollingPolicy();
        older.setContext(context);
        older.setParent(appender);
        older.setFileNamePattern(file.toString().replaceAll("[%()]", "\\\\$0") + ".%i");
        older.setMaxIndex(3);
        older.start();
        appender.setRollingPolicy(older);

        var full = new SizeBasedTriggeringPolicy<ILoggingEvent>();
        full.setContext(context);
        full.setMaxFileSize(FileSize.valueOf("10MB"));
        full.start();
        appender.setTriggeringPolicy(full);
        appender.start();

        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
        TALKATIVE.forEach(name -> context.getLogger(name).setLevel(Level.WARN));
        RepeatFilter.install();
    }

    private static LoggerContext context() {
        return (LoggerContext) LoggerFactory.getILoggerFactory();
    }
}
