package io.pooltrace.agent;

import io.pooltrace.cli.live.Message;
import io.pooltrace.recorder.Recorder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Tells a command about a run. */
final class RunReport {
    private static final int NAMES_LISTED = 20;

    private RunReport() {}

    /** A run that began with the JVM has no folder until there is a pool. */
    static void folder(TracingRun run, Message reply) {
        Recorder recorder = run.recorder();
        Path folder = recorder == null ? null : recorder.folder();
        if (folder != null) {
            reply.with("folder", folder.normalize());
        }
    }

    /** Waits until the recorder has read of the pools that an attach found, and has made its folder. */
    static void beginning(TracingRun run, Message reply) {
        Recorder recorder = run.recorder();
        String url = recorder == null ? null : recorder.metricsUrl();
        if (url != null) {
            reply.with("metrics", url);
        } else if (run.options.metricsPort >= 0) {
            reply.add("warnings", "metrics are not served: port " + run.options.metricsPort + " could not be opened");
        }
        List<TracedPools.Pool> found = TracedPools.running(run);
        reply.with("pools", found.size());
        for (TracedPools.Pool pool : found.subList(0, Math.min(NAMES_LISTED, found.size()))) {
            reply.add("names", pool.info().name());
        }
        long deadline = System.nanoTime() + TracedPools.PATIENCE_NANOS;
        Path folder = Path.of(reply.text("folder"));
        while (!Files.isDirectory(folder)) {
            if (!TracedPools.pauseBefore(deadline)) {
                reply.add("warnings", "the run folder is not there yet; see the JVM's standard error");
                break;
            }
        }
    }
}
