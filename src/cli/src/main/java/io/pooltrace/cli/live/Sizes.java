package io.pooltrace.cli.live;

import io.pooltrace.cli.BadInput;
import io.pooltrace.recording.text.Text;

/** What {@code tune} can change. */
public record Sizes(int core, int max, long keepAliveNanos) {
    public static final String CORE = "core";
    public static final String MAX = "max";
    public static final String KEEP_ALIVE = "keepAliveNanos";

    public static Sizes readFrom(Message message, String prefix) {
        return new Sizes(
                (int) message.number(prefix + CORE),
                (int) message.number(prefix + MAX),
                message.number(prefix + KEEP_ALIVE));
    }

    public void writeTo(Message message, String prefix) {
        message.with(prefix + CORE, core).with(prefix + MAX, max).with(prefix + KEEP_ALIVE, keepAliveNanos);
    }

    /** These sizes with those that {@code request} names replaced. Refuses what a pool would. */
    public Sizes changedBy(Message request, boolean coreTimesOut) {
        Sizes next = new Sizes(
                request.has(CORE) ? (int) request.number(CORE) : core,
                request.has(MAX) ? (int) request.number(MAX) : max,
                request.has(KEEP_ALIVE) ? request.number(KEEP_ALIVE) : keepAliveNanos);
        if (next.core > next.max) {
            String remedy = request.has(CORE) ? "--max " + next.core + " or more" : "--core " + next.max + " or less";
            throw new BadInput("core " + next.core + " would be above max " + next.max + "; give " + remedy
                    + " with it. Nothing was changed");
        } else if (next.keepAliveNanos == 0 && coreTimesOut) {
            throw new BadInput("this pool's core workers time out, so its keep-alive cannot be 0. Nothing was changed");
        }
        return next;
    }

    @Override
    public String toString() {
        return "core " + core + ", max " + Text.limit(max) + ", keep-alive " + Text.duration(keepAliveNanos / 1000);
    }
}
