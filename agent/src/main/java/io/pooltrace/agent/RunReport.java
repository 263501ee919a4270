package io.pooltrace.agent;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.Pools;
import io.pooltrace.cli.live.Message;
import io.pooltrace.recorder.Recorder;
import io.pooltrace.recorder.stream.Known;
import io.pooltrace.recording.PoolInfo;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** Tells a command about a run. */
final class RunReport {
    private static final long PATIENCE_NANOS = 5_000_000_000L;
    private static final long POLL_NANOS = 10_000_000;
    private static final int NAMES_LISTED = 20;

    private RunReport() {}

    /** A run that began with the JVM has no folder until there is a pool. */
    static void folder(Run run, Message reply) {
        Recorder recorder = run.recorder();
        Path folder = recorder == null ? null : recorder.folder();
        if (folder != null) {
            reply.with("folder", folder.normalize());
        }
    }

    /** Waits until the recorder has read of the pools that an attach found. */
    static void beginning(Run run, Message reply) {
        Recorder recorder = run.recorder();
        String url = recorder == null ? null : recorder.metricsUrl();
        if (url != null) {
            reply.with("metrics", url);
        } else if (run.options.metricsPort >= 0) {
            reply.add("warnings", "metrics are not served: port " + run.options.metricsPort + " could not be opened");
        }
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        int found = 0;
        for (PoolProbe probe : Pools.all()) {
            PoolInfo info = Known.infoOf(probe);
            while (info == null && isLive(probe) && deadline - System.nanoTime() > 0) {
                LockSupport.parkNanos(POLL_NANOS);
                info = Known.infoOf(probe);
            }
            if (info != null && found++ < NAMES_LISTED) {
                reply.add("names", info.name());
            }
        }
        reply.with("pools", found);
    }

    private static boolean isLive(PoolProbe probe) {
        return !probe.isTerminated() && !probe.refersTo(null);
    }
}
