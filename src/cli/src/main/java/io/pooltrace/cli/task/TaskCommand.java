package io.pooltrace.cli.task;

import io.pooltrace.cli.BadInput;
import io.pooltrace.cli.Io;
import io.pooltrace.cli.JsonOption;
import io.pooltrace.cli.Progress;
import io.pooltrace.cli.Run;
import io.pooltrace.cli.RunOptions;
import io.pooltrace.cli.Subcommand;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.store.EventCursor;
import io.pooltrace.recording.text.EventFormat;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Show one task's life, with its parent and its children.")
public final class TaskCommand implements Subcommand {
    private static final int TASKS_SHOWN = 200;
    private static final int TASKS_IN_JSON = 10_000;

    @Parameters(
            index = "0",
            paramLabel = "ID",
            converter = TaskId.class,
            description = "The number after task= in the log.")
    private long id;

    @Mixin
    private final RunOptions source = new RunOptions();

    @Mixin
    private final JsonOption json = new JsonOption();

    @Override
    public int run(Io io) throws IOException {
        try (Run run = source.open(io)) {
            run.noteRotation();
            run.noteLosses();
            TaskLife task = gather(io, run, new TaskTree(id, json.isSet() ? TASKS_IN_JSON : TASKS_SHOWN));
            if (task == null) {
                throw new BadInput("no task " + id + " among the events read");
            }
            // The parent's events come before we learn who it is, and remembering every task's would have no bound.
            TaskLife parent = task.parent == Task.NONE ? null : gather(io, run, new TaskTree(task.parent, 1));
            if (json.isSet()) {
                io.json(out -> new TaskJson(out, run.whole(), EventFormat.json(run.zone())).write(task, parent));
            } else {
                new TaskText(io, run, task).print(parent);
            }
        }
        return DONE;
    }

    private static @Nullable TaskLife gather(Io io, Run run, TaskTree tree) throws IOException {
        try (EventCursor cursor = run.events();
                Progress progress = io.progress("Searching")) {
            int seen = 0;
            for (Event event = cursor.next(); event != null && tree.add(event); event = cursor.next()) {
                if (++seen % Progress.STRIDE == 0) {
                    progress.reached(event.time(), run.history());
                }
            }
        }
        return tree.head();
    }
}
