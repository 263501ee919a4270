package io.pooltrace.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Optional;
import java.util.function.Consumer;

/** Collects one output stream of a process on a thread of its own. The monitor guards every mutable field. */
final class Output {
    private final StringBuilder text = new StringBuilder();
    private final Thread reader;
    private int consumed;
    private boolean ended;

    Output(InputStream stream) {
        reader = new Thread(() -> collect(stream), "process-output");
        reader.setDaemon(true);
        reader.start();
    }

    private void collect(InputStream stream) {
        char[] buffer = new char[8192];
        try (Reader in = new InputStreamReader(stream, UTF_8)) {
            for (int length; (length = in.read(buffer)) >= 0; ) {
                synchronized (this) {
                    text.append(buffer, 0, length);
                    notifyAll();
                }
            }
        } catch (IOException expected) {
            // The pipe closed under us when the process ended.
        }
        synchronized (this) {
            ended = true;
            notifyAll();
        }
    }

    synchronized String text() {
        return text.toString();
    }

    String whole() throws InterruptedException {
        reader.join(SystemTest.PATIENCE.toMillis());
        return text();
    }

    /** Passes on each line to the end of the stream, and keeps none. */
    void forEachLine(Consumer<String> action) {
        for (Optional<String> line = nextLine(""); line.isPresent(); line = nextLine("")) {
            action.accept(line.get());
            forgetConsumed();
        }
    }

    private synchronized void forgetConsumed() {
        if (consumed > text.length() / 2) {
            text.delete(0, consumed);
            consumed = 0;
        }
    }

    /** Skips to the next line with this prefix and gives the rest of it; empty if the stream or our patience ends. */
    synchronized Optional<String> nextLine(String prefix) {
        long deadline = System.nanoTime() + SystemTest.PATIENCE.toNanos();
        while (true) {
            for (int end; (end = text.indexOf("\n", consumed)) >= 0; ) {
                String line = text.substring(consumed, end);
                consumed = end + 1;
                if (line.startsWith(prefix)) {
                    return Optional.of(line.substring(prefix.length()).strip());
                }
            }
            long left = deadline - System.nanoTime();
            if (ended || left <= 0) {
                return Optional.empty();
            }
            try {
                NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return Optional.empty();
            }
        }
    }
}
