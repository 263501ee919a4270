package io.pooltrace.agent;

import io.pooltrace.agent.options.Options;
import io.pooltrace.agent.rewrite.Transformer;
import io.pooltrace.boot.Placement;
import io.pooltrace.boot.TraceIds;
import io.pooltrace.boot.Wrappers;
import io.pooltrace.boot.substitute.OurPools;
import io.pooltrace.capture.Capture;
import io.pooltrace.recorder.log.Console;
import io.pooltrace.recording.Summary;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Turns tracing on in this JVM, and ends it at the JVM's exit. There is one, and it has one {@link Run} at a time. */
final class Tracer implements Runnable {
    private static final long CONSOLE_NANOS = 200_000_000;

    private final Jdk jdk;
    private final Transformer transformer;

    /** Written under the launcher's monitor, and read by the exiting thread. */
    private volatile @Nullable Run run;

    Tracer(Jdk jdk, Instrumentation instrumentation) {
        this.jdk = jdk;
        this.transformer = new Transformer(instrumentation);
        Capture.unwrapWith(new Wrappers());
        jdk.runLastAtExit(this);
    }

    /** Does nothing if a run is in progress. */
    void start(Options options, boolean attached) throws IOException {
        if (run != null) {
            return;
        }
        String inPlaceReason = inPlaceReason(options, attached);
        if (inPlaceReason != null) {
            Placement.stopSubstituting(inPlaceReason);
        }
        TraceIds.readKeys(options.mdc);
        Placement.exclude(options.exclude.toArray(new String[0]));
        run = Run.start(jdk, options, attached);
        transformer.addAdvice();
        EarlyClasses.load();
        // Otherwise the stock pool must stay unloaded: an agent that starts after us may only change it as it loads.
        if (inPlaceReason == null) {
            jdk.defineInBootLoader(Jdk.SUBSTITUTION_CLASSES);
            OurPools.install();
            transformer.rewriteSites();
        }
    }

    private @Nullable String inPlaceReason(Options options, boolean attached) {
        if (attached) {
            return "pooltrace was attached to a running JVM";
        }
        if (options.inPlace) {
            return "mode=in-place";
        }
        String other = OtherAgents.firstUnknown(jdk.arguments());
        return other == null ? null : "another agent is present (" + other + ")";
    }

    /** The last flush. */
    @Override
    public void run() {
        Run last = run;
        if (last != null) {
            last.stop(Summary.Ending.EXITED);
        }
        Console.drain(System.nanoTime() + CONSOLE_NANOS);
    }
}
