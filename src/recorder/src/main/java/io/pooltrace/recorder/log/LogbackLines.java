package io.pooltrace.recorder.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.EncoderBase;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.text.EventFormat;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Writes events through a Logback context of our own. It is built in code and never through {@code LoggerFactory},
 * which is what would read the application's logback.xml and properties.
 */
final class LogbackLines implements AutoCloseable {
    private static final int FILE_BUFFER_BYTES = 32 * 1024;

    private final EventFormat format;
    private final LoggerContext context;
    private final Logger logger;
    private @Nullable OutputStream buffer;
    private @Nullable LogFile file;
    private boolean gap;

    LogbackLines(LogConfig config, Path runFolder, long maxBytes) {
        LoggerContext own = config.logback() == null ? null : UserLogback.load(config.logback());
        context = own == null ? newContext() : own;
        if (own == null) {
            buffer = open(config.target(), runFolder, maxBytes);
            context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender(context, buffer));
            context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
        }
        context.start();
        logger = context.getLogger("pooltrace");
        format = config.json() ? EventFormat.json(config.zone()) : EventFormat.text(config.zone());
    }

    static LoggerContext newContext() {
        LoggerContext context = new LoggerContext();
        context.setName("pooltrace");
        context.setMDCAdapter(new LogbackMDCAdapter());
        return context;
    }

    /** A buffer that is given whole lines passes on whole lines. */
    private OutputStream open(LogConfig.Target target, Path runFolder, long maxBytes) {
        if (target == LogConfig.Target.FILE) {
            file = new LogFile(runFolder, maxBytes);
            return new BufferedOutputStream(file, (int) Math.max(1, Math.min(FILE_BUFFER_BYTES, maxBytes / 8)));
        }
        FileDescriptor descriptor = target == LogConfig.Target.STDOUT ? FileDescriptor.out : FileDescriptor.err;
        return new BufferedOutputStream(new StandardStream(descriptor), StandardStream.ATOMIC_BYTES);
    }

    private static OutputStreamAppender<ILoggingEvent> appender(LoggerContext context, OutputStream out) {
        OutputStreamAppender<ILoggingEvent> appender = new OutputStreamAppender<>();
        appender.setContext(context);
        appender.setName("pooltrace");
        appender.setEncoder(new LineEncoder());
        appender.setImmediateFlush(false);
        appender.setOutputStream(out);
        appender.start();
        return appender;
    }

    void write(Event event) {
        if (gap || (file != null && file.takeGap())) {
            gap = false;
            String text = "some earlier lines could not be written; `pooltrace log` prints what was recorded";
            logger.warn(format.line(new Event.Notice(event.time(), null, true, text)));
        }
        if (EventFormat.isWarning(event)) {
            logger.warn(format.line(event));
        } else {
            logger.info(format.line(event));
        }
    }

    /** Lines were lost, which the log says before its next one. */
    void noteGap() {
        gap = true;
    }

    void flush() {
        try {
            if (buffer != null) {
                buffer.flush();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        // Stopping a context loads several classes, and ours has only its file to release.
        if (buffer == null) {
            context.stop();
        } else if (file != null) {
            file.close();
        }
    }

    /** The message is the whole line, so Logback's pattern machinery is never loaded. */
    private static final class LineEncoder extends EncoderBase<ILoggingEvent> {
        @Override
        public byte[] headerBytes() {
            return new byte[0];
        }

        @Override
        @NotInlined
        public byte[] encode(ILoggingEvent event) {
            return event.getMessage().concat("\n").getBytes(UTF_8);
        }

        @Override
        public byte[] footerBytes() {
            return new byte[0];
        }
    }
}
