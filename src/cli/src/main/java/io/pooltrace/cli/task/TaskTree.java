package io.pooltrace.cli.task;

import io.pooltrace.recording.Event;
import io.pooltrace.recording.Task;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers one task and its descendants from events in time order. Past a limit, descendants are only counted. */
final class TaskTree {
    private static final int DEEPEST = 50;

    private final long id;
    private final int limit;
    private final Map<Long, TaskLife> members = new HashMap<>();
    private int unfinished;

    // Ids rise with time, so they tell a new child from a second event of one that was counted.
    private long lastCounted;

    /** @param limit how many tasks to keep, the one asked for included */
    TaskTree(long id, int limit) {
        this.id = id;
        this.limit = limit;
    }

    @Nullable
    TaskLife head() {
        return members.get(id);
    }

    /** Returns whether later events can still matter. */
    boolean add(Event event) {
        Task task = event.task();
        if (task == null || (task.id() != id && members.isEmpty())) {
            return true;
        }
        TaskLife member = members.get(task.id());
        TaskLife parent = members.get(task.parent());
        if (member != null) {
            unfinished -= member.isOver() ? 0 : 1;
            member.add(event);
            unfinished += member.isOver() ? 0 : 1;
        } else if (task.id() == id) {
            admit(event);
        } else if (parent != null && members.size() < limit && depthOf(parent) < DEEPEST) {
            parent.children.add(admit(event));
        } else if (parent != null && task.id() > lastCounted) {
            lastCounted = task.id();
            parent.omittedChildren++;
        }
        return unfinished > 0;
    }

    private TaskLife admit(Event first) {
        TaskLife life = new TaskLife(first);
        members.put(life.id, life);
        unfinished += life.isOver() ? 0 : 1;
        return life;
    }

    private int depthOf(TaskLife life) {
        int depth = 0;
        for (TaskLife at = life; at != null && at.id != id && depth < DEEPEST; at = members.get(at.parent)) {
            depth++;
        }
        return depth;
    }
}
