package io.pooltrace.capture.stamp;

import io.pooltrace.capture.base.JdkAccess;
import org.jspecify.annotations.Nullable;

/** A stamp in fields that the agent added to a task's class as it loaded. Such a task is queued once at a time. */
public final class TaskFields {
    public static final String TICKET = "pooltraceTicket";
    public static final String TIMING = "pooltraceTiming";
    public static final String TRACE = "pooltraceTrace";

    private final Class<?> taskClass;
    private final long ticket;
    private final long timing;
    private final long trace;

    private TaskFields(Class<?> taskClass) {
        this.taskClass = taskClass;
        ticket = JdkAccess.get().offset(taskClass, TICKET);
        timing = JdkAccess.get().offset(taskClass, TIMING);
        trace = JdkAccess.get().offset(taskClass, TRACE);
    }

    /** Null if the class has none, because it was loaded before us. */
    public static @Nullable TaskFields of(Class<?> taskClass) {
        return JdkAccess.get().offset(taskClass, TICKET) == JdkAccess.ABSENT ? null : new TaskFields(taskClass);
    }

    boolean areIn(Object task) {
        return task.getClass() == taskClass;
    }

    void put(Object task, Stamp stamp) {
        JdkAccess jdk = JdkAccess.get();
        jdk.putLong(task, ticket, stamp.ticket);
        jdk.putLong(task, timing, stamp.timing);
        if (stamp.trace != null) {
            jdk.putReference(task, trace, stamp.trace);
        }
    }

    /** Leaves the task without one, since the application may put it back in the queue itself. */
    void take(Object task, Stamp into) {
        JdkAccess jdk = JdkAccess.get();
        into.set(jdk.longAt(task, ticket), jdk.longAt(task, timing), (String) jdk.reference(task, trace));
        jdk.putLong(task, ticket, 0);
        if (into.trace != null) {
            jdk.putReference(task, trace, null);
        }
    }
}
