package io.pooltrace.capture;

import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.RejectReason;
import java.util.concurrent.ThreadPoolExecutor;

/** Tells what a rejection handler does with a task. */
final class Policies {
    private static final String STOCK = "java.util.concurrent.ThreadPoolExecutor$";

    private Policies() {}

    /** What is certain before the handler runs. Only the JDK's own classes promise anything. */
    static Fate promisedFate(Object handler, RejectReason reason) {
        // Names, not class literals, so that no class is loaded in the middle of a rejection.
        String type = handler.getClass().getName();
        if (type.equals(STOCK + "AbortPolicy")) {
            return Fate.THROWN;
        }
        if (type.equals(STOCK + "DiscardPolicy")) {
            return Fate.DISCARDED;
        }
        boolean callerRuns = type.equals(STOCK + "CallerRunsPolicy");
        if (!callerRuns && !type.equals(STOCK + "DiscardOldestPolicy")) {
            return Fate.HANDED_OVER;
        }
        if (reason == RejectReason.SHUT_DOWN) {
            return Fate.DISCARDED;
        }
        return callerRuns ? Fate.RAN_ON_CALLER : Fate.RESUBMITTED;
    }

    static Fate observedFate(Object handler, Runnable task, boolean shutDown, boolean threw, boolean resubmitted) {
        boolean callerRuns = handler instanceof ThreadPoolExecutor.CallerRunsPolicy && !shutDown;
        if (callerRuns && (!threw || handler.getClass() == ThreadPoolExecutor.CallerRunsPolicy.class)) {
            return Fate.RAN_ON_CALLER;
        }
        if (resubmitted) {
            return Fate.RESUBMITTED;
        }
        if (threw) {
            return Fate.THROWN;
        }
        if (TaskType.isCancelled(task)) {
            return Fate.CANCELLED;
        }
        return Fate.HANDED_OVER;
    }
}
