package io.pooltrace.capture;

import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;

/** Tells what a rejection handler does with a task. */
final class Policies {
    private Policies() {}

    /** What is certain before the handler runs. Only the JDK's own classes promise anything. */
    static Fate promisedFate(Object handler, RejectReason reason) {
        Class<?> type = handler.getClass();
        if (type == ThreadPoolExecutor.AbortPolicy.class) {
            return Fate.THROWN;
        }
        if (type == ThreadPoolExecutor.DiscardPolicy.class) {
            return Fate.DISCARDED;
        }
        boolean callerRuns = type == ThreadPoolExecutor.CallerRunsPolicy.class;
        if (!callerRuns && type != ThreadPoolExecutor.DiscardOldestPolicy.class) {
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
        if (task instanceof FutureTask<?> future && future.isCancelled()) {
            return Fate.CANCELLED;
        }
        return Fate.HANDED_OVER;
    }
}
