package io.pooltrace.boot;

import io.pooltrace.capture.probe.ThreadProbe;
import io.pooltrace.capture.stamp.LinkedStamps;
import io.pooltrace.capture.stamp.Stamp;
import jdk.internal.vm.annotation.Hidden;
import org.jspecify.annotations.Nullable;

/**
 * The node of a pool's task in a {@code LinkedBlockingQueue}. Being a subclass, it adds no field to the JDK's nodes: a
 * queue that no pool uses takes no more memory, and the advice can go on after an attach. The build renames it into
 * {@code java.util.concurrent}, where its superclass can be seen.
 */
public final class StampedNode extends NodeStub {
    // The names are in LinkedStamps too.
    private final long ticket;
    private final long timing;
    private final @Nullable String trace;

    private StampedNode(Object task, Stamp stamp) {
        super(task);
        ticket = stamp.ticket;
        timing = stamp.timing;
        trace = stamp.trace;
    }

    /** In place of {@code new Node(item)}, before the queue has changed. So it may fail as that could. */
    @StandIn
    @Hidden
    public static NodeStub newNode(Object item, Object putLock, Object queue) {
        if (LinkedStamps.mayServeAPool(putLock)) {
            Stamp stamp = QueueHooks.stampFor(item, queue);
            if (stamp != null) {
                return new StampedNode(item, stamp);
            }
        }
        return new NodeStub(item);
    }

    /** The node's item is about to be taken, removed or drained. */
    @Hook
    public static void nodeLeaving(Object node) {
        if (node instanceof StampedNode stamped && stamped.item != null) {
            ThreadProbe thread = ThreadProbe.ofTaker();
            if (thread != null) {
                thread.took(stamped.item, stamped.ticket, stamped.timing, stamped.trace);
            }
        }
    }
}
