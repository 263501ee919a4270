package io.pooltrace.recorder.watch;

import io.pooltrace.capture.Session;
import io.pooltrace.recording.RunInfo;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The watchdog's jobs, in the order they run. Loaded on its thread, so a short program never pays for them. */
final class Monitors {
    private Monitors() {}

    static List<Monitor> all(Session session, RunInfo run, @Nullable InetSocketAddress metrics) {
        return new ArrayList<>();
    }
}
