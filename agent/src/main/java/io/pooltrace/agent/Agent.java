package io.pooltrace.agent;

import io.pooltrace.agent.entry.Launcher;
import io.pooltrace.agent.options.Options;
import io.pooltrace.recorder.log.Console;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** The agent's first class in our private loader. It names nothing of the boot loader's, which is not yet defined. */
public final class Agent extends Launcher {
    private @Nullable Tracer tracer;

    /** Whether a {@code -javaagent} flag has been heard. The first one counts. */
    private boolean given;

    @Override
    protected void start(@Nullable String arguments, Instrumentation instrumentation, boolean attached)
            throws IOException {
        if (given && !attached) {
            return;
        }
        given = true;
        Options options = Options.read(arguments, System.getProperties(), System.getenv());
        if (!options.enabled) {
            return;
        }
        for (String problem : options.problems) {
            Console.warn(problem);
        }
        if (tracer == null) {
            Jdk jdk = new Jdk(instrumentation);
            jdk.defineInBootLoader(Jdk.CORE_CLASSES);
            tracer = new Tracer(jdk, instrumentation);
        }
        tracer.start(options, attached);
    }
}
