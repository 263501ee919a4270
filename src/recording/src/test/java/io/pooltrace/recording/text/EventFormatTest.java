package io.pooltrace.recording.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.capture.model.ExitReason;
import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.Outcome;
import io.pooltrace.capture.model.RejectReason;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.capture.model.SpawnReason;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventType;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class EventFormatTest {
    private static final long TIME = Instant.parse("2027-03-02T02:15:01.204Z").toEpochMilli() * 1_000 + 7;
    private static final PoolInfo POOL = new PoolInfo(
            1,
            1,
            "orders",
            null,
            null,
            "Pool",
            "java.util.concurrent.ArrayBlockingQueue",
            2,
            ExecutorKind.THREAD_POOL,
            null);
    private static final Settings SETTINGS = new Settings(2, 4, 60_000_000, false, "AbortPolicy");
    private static final List<Event> DECISIONS = List.of(
            new Event.WorkerCreated(TIME, POOL, "http-3", task(1), "orders-1", true, 1, 2, SpawnReason.BELOW_CORE),
            new Event.TaskEnqueued(TIME, POOL, "http-5", task(4), 2),
            new Event.WorkerCreated(TIME, POOL, "http-1", task(5), "orders-3", false, 3, 4, SpawnReason.QUEUE_FULL),
            new Event.TaskRejected(
                    TIME,
                    POOL,
                    "http-2",
                    task(7),
                    new Rejection(RejectReason.FULL, Fate.THROWN, "AbortPolicy", 4, 4, 4, 2)),
            new Event.WorkerExited(TIME, POOL, "orders-3", ExitReason.IDLE, 60_001_000, 12, 3, 2));

    private final EventFormat text = EventFormat.text(TimeZone.getTimeZone("Asia/Shanghai"));
    private final EventFormat json = EventFormat.json(TimeZone.getTimeZone("Asia/Shanghai"));

    private static Task task(long id) {
        return new Task(id, Task.NONE, TaskKind.UNKNOWN, null);
    }

    @Test
    void theFiveDecisions() {
        assertThat(DECISIONS.stream().map(text::line)).containsExactlyElementsOf("""
                        INFO  orders [http-3] core-thread-created     task=1 worker=orders-1 workers=1 core=2 (below core size)
                        INFO  orders [http-5] task-enqueued           task=4 queue=2/2 (core size reached)
                        INFO  orders [http-1] non-core-thread-created task=5 worker=orders-3 workers=3 max=4 (queue full)
                        WARN  orders [http-2] task-rejected           task=7 workers=4 busy=4 max=4 queue=2/2 policy=AbortPolicy (queue full, at max) fate=thrown
                        INFO  orders [orders-3] idle-worker-exited    idle=60s tasks=12 workers=3 core=2
                        """.lines()
                .map(line -> "2027-03-02T10:15:01.204+08:00 " + line)
                .toList());
    }

    @Test
    void aTaskShowsWhatIsKnownOfItsOrigin() {
        Task task = new Task(9, 4, new TaskKind("com.shop.Pay", "com.shop.Orders.pay(Orders.java:8)"), "abc");
        Event event = new Event.TaskEnqueued(TIME, POOL, "main", task, 1);
        assertThat(text.line(event))
                .endsWith("reached) type=com.shop.Pay parent=4 site=com.shop.Orders.pay(Orders.java:8) trace=abc");
        assertThat(json.line(event, "renamed"))
                .startsWith(
                        "{\"time\":\"2027-03-02T10:15:01.204007+08:00\",\"level\":\"INFO\",\"event\":\"task-enqueued\"")
                .contains("\"pool\":\"renamed\"", "\"task\":9,", "\"parent\":4,", "\"trace\":\"abc\"");
    }

    @Test
    void unknownIsNeverANumber() {
        Event event = new Event.TaskStarted(TIME, POOL, "w", task(Task.NONE), Event.UNKNOWN);
        assertThat(text.line(event)).endsWith("task=unknown wait=unknown");
        assertThat(json.line(event)).endsWith("\"task\":null,\"waitMillis\":null}");
    }

    @Test
    void applicationTextStaysOneHarmlessLineAndIsExactInJson() throws IOException {
        String hostile = "订单 \"x\"\n\033[31m" + (char) 0x202E + (char) 0x7F + "😀";
        Event event = new Event.TaskFinished(TIME, POOL, hostile, task(1), 1_500, Outcome.THREW, "Boom", hostile);
        assertThat(text.line(event))
                .endsWith(
                        "run=1.5ms outcome=threw exception=Boom message=\"订单 \\\"x\\\"\\n\\u001b[31m\\u202e\\u007f😀\"");
        for (String line : List.of(text.line(event), json.line(event))) {
            assertThat(Text.safe(line)).isEqualTo(line).contains("订单");
        }
        assertThat(fields(json.line(event)))
                .containsEntry("message", hostile)
                .containsEntry("thread", hostile)
                .containsEntry("runMillis", "1.500");
    }

    @Test
    void everyObjectHasTheCommonFieldsAndNoFieldTwice() throws IOException {
        List<Event> others = List.of(
                new Event.PoolChanged(TIME, EventType.POOL_CREATED, POOL, "main", SETTINGS, "a.B.c(B.java:1)", null),
                new Event.PoolChanged(TIME, EventType.POOL_RESIZED, POOL, "main", SETTINGS, null, "core 1 to 2"),
                new Event.PoolChanged(TIME, EventType.POOL_SHUTDOWN, POOL, "main", SETTINGS, null, "shutdownNow"),
                new Event.WorkerExited(TIME, POOL, "w", ExitReason.SHUTDOWN, 0, 1, 0, 2),
                new Event.TaskRemoved(TIME, POOL, "main", task(3), Removal.DRAINED),
                new Event.EventsLost(TIME, 5),
                new Event.Notice(TIME, null, false, "hello"));
        for (List<Event> events : List.of(DECISIONS, others)) {
            for (Event event : events) {
                assertThat(fields(json.line(event)))
                        .containsKeys("time", "pool", "thread", "task")
                        .containsEntry("event", event.type().label());
                assertThat(text.line(event))
                        .contains("] " + event.type().label())
                        .doesNotEndWith(" ");
            }
        }
    }

    private static Map<String, String> fields(String line) throws IOException {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser parser = new JsonFactory().createParser(line)) {
            parser.nextToken();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                parser.nextToken();
                assertThat(fields.put(parser.currentName(), parser.getText())).isNull();
            }
        }
        return fields;
    }
}
