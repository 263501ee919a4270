package io.pooltrace.capture;

import io.pooltrace.capture.model.ExitReason;
import io.pooltrace.capture.model.Outcome;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.capture.model.SpawnReason;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Initialises what a submission needs, when the first pool is built. The first submission may come close to a stack
 * overflow, and a class whose initialiser fails there, such as the JDK's own {@code ClassValue}, stays broken for the
 * whole JVM.
 */
final class Rehearsal {
    /** Threads race on it, which at worst rehearses twice. */
    private static boolean done;

    private Rehearsal() {}

    static void once() throws ClassNotFoundException {
        if (done) {
            return;
        }
        TaskType.of(Outcome.COMPLETED);
        Class<?>[] needed = {
            Word.class,
            Lane.class,
            LaneCursor.class,
            Removal.class,
            SpawnReason.class,
            ExitReason.class,
            Future.class,
            ThreadPoolExecutor.CallerRunsPolicy.class
        };
        for (Class<?> type : needed) {
            Class.forName(type.getName(), true, type.getClassLoader());
        }
        done = true;
    }
}
