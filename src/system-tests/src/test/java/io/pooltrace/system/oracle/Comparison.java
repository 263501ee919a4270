package io.pooltrace.system.oracle;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.shop.oracle.Ledger;
import com.shop.oracle.Ledger.Origin;
import com.shop.oracle.Ledger.Start;
import com.shop.oracle.Ledger.Submission;
import io.pooltrace.system.harness.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Holds a recording against the program's own ledgers. The two are tied by position alone: a thread's n-th decision is
 * its n-th submission, which gives that submission's id, and a worker's k-th start is the k-th task that it noted.
 */
final class Comparison {
    /** For rounding, and for the small steps that keep one thread's times apart. */
    private static final long SLACK_MICROS = 20;

    private final Map<String, List<JsonNode>> eventsByThread;
    private final Map<Submission, Long> ids = new IdentityHashMap<>();
    private final Map<Long, Submission> submissionsById = new HashMap<>();
    private final Map<String, Long> firstTaskOfWorker = new HashMap<>();
    private final Set<Long> startedIds = new HashSet<>();
    private final Map<String, List<String>> faults = new TreeMap<>();

    Comparison(List<Ledger> ledgers, List<JsonNode> events) {
        eventsByThread =
                events.stream().collect(groupingBy(event -> event.path("thread").asText()));
        ledgers.forEach(this::compareSubmissions);
        ledgers.forEach(this::compareStarts);
    }

    /** A line for each kind of fault in each pool, with its first case. */
    List<String> faults() {
        return faults.entrySet().stream()
                .map(kind -> "%s, %d times, first: %s"
                        .formatted(
                                kind.getKey(),
                                kind.getValue().size(),
                                kind.getValue().get(0)))
                .toList();
    }

    Long idOf(Submission submission) {
        return ids.get(submission);
    }

    private boolean check(boolean holds, String fault, JsonNode event, Object truth) {
        if (!holds) {
            faults.computeIfAbsent(fault + " in " + event.path("pool").asText(), kind -> new ArrayList<>())
                    .add("expected " + truth + " of " + event);
        }
        return holds;
    }

    private boolean sameNumber(Ledger ledger, String what, List<?> noted, List<JsonNode> recorded) {
        if (noted.size() != recorded.size()) {
            faults.put(
                    what + " of " + ledger.thread, List.of(noted.size() + " made, " + recorded.size() + " recorded"));
        }
        return noted.size() == recorded.size();
    }

    private List<JsonNode> eventsOf(Ledger ledger, String... types) {
        return Json.where(eventsByThread.getOrDefault(ledger.thread, List.of()), "event", types);
    }

    /** Null where it is unknown. */
    private static Long number(JsonNode event, String field) {
        return event.path(field).isNumber() ? event.get(field).asLong() : null;
    }

    private void compareSubmissions(Ledger ledger) {
        List<JsonNode> decisions = new ArrayList<>(
                eventsOf(ledger, "core-thread-created", "non-core-thread-created", "task-enqueued", "task-rejected"));
        decisions.removeAll(Json.where(decisions, "reason", "started ahead of a task", "no worker left"));
        if (!sameNumber(ledger, "submissions", ledger.submissions, decisions)) {
            return;
        }
        List<JsonNode> starts = eventsOf(ledger, "task-started");
        for (int n = 0; n < decisions.size(); n++) {
            Submission truth = ledger.submissions.get(n);
            JsonNode event = decisions.get(n);
            Long id = number(event, "task");
            if (check(id != null && !submissionsById.containsKey(id), "id not unique", event, "a new id")) {
                ids.put(truth, id);
                submissionsById.put(id, truth);
            }
            if (event.hasNonNull("worker")) {
                firstTaskOfWorker.put(event.get("worker").asText(), id);
            }
            boolean rejected = event.path("event").asText().equals("task-rejected");
            check(rejected == truth.rejected, "wrong decision", event, "rejected=" + truth.rejected);
            check(event.path("pool").asText().equals(truth.pool), "wrong pool", event, truth.pool);
            check(event.path("type").asText().equals(truth.type), "wrong type submitted", event, truth.type);
            if (truth.parent < starts.size()) {
                // That start's id is checked in its turn.
                Long parent = truth.parent == Ledger.NONE ? null : number(starts.get(truth.parent), "task");
                check(Objects.equals(number(event, "parent"), parent), "wrong parent", event, parent);
            }
            if (truth.depth != Ledger.NONE) {
                Long depth = number(event, "queue");
                check(depth == null || depth == truth.depth, "wrong depth", event, truth.depth);
                check(depth != null || !truth.depthPromised, "unknown depth", event, truth.depth);
            }
        }
    }

    private void compareStarts(Ledger ledger) {
        List<JsonNode> starts = eventsOf(ledger, "task-started");
        List<JsonNode> finishes = eventsOf(ledger, "task-finished");
        if (!sameNumber(ledger, "starts", ledger.starts, starts)
                || !sameNumber(ledger, "finishes", ledger.starts, finishes)) {
            return;
        }
        String pool = ledger.thread.replaceFirst("-\\d+$", "");
        for (int k = 0; k < starts.size(); k++) {
            JsonNode event = starts.get(k);
            Long id = number(event, "task");
            check(event.path("pool").asText().equals(pool), "wrong pool", event, pool);
            check(Objects.equals(number(finishes.get(k), "task"), id), "wrong id finished", finishes.get(k), id);
            if (k == 0 && firstTaskOfWorker.containsKey(ledger.thread)) {
                Long first = firstTaskOfWorker.get(ledger.thread);
                check(Objects.equals(id, first) && event.hasNonNull("waitMillis"), "first task", event, first);
            }
            compareStart(ledger.starts.get(k), event, pool);
        }
    }

    private void compareStart(Start truth, JsonNode event, String pool) {
        Long id = number(event, "task");
        boolean hasWait = event.hasNonNull("waitMillis");
        if (event.hasNonNull("type") || id != null) {
            check(event.path("type").asText().equals(truth.type()), "wrong type started", event, truth.type());
        }
        if (truth.origin() == Origin.DIRECT_OFFER) {
            check(id == null && !hasWait, "direct offer taken for a submission", event, "unknown");
            return;
        }
        check(!truth.promised() || (id != null && hasWait), "unknown id or wait", event, "both known");

        Submission submission = truth.submission();
        if (id != null) {
            Submission claimed = submissionsById.get(id);
            boolean right = truth.origin() == Origin.EXACT
                    ? claimed == submission
                    : claimed != null && couldBe(claimed, truth, pool);
            check(right, "wrong id", event, truth.origin() == Origin.EXACT ? ids.get(submission) : truth.origin());
            check(startedIds.add(id), "id started twice", event, "another");
            submission = submission == null && right ? claimed : submission;
        }
        if (hasWait) {
            long wait = Math.round(event.get("waitMillis").asDouble() * 1000);
            if (submission != null) {
                Bounds bounds = new Bounds(submission, truth);
                check(bounds.contain(wait), "wrong wait", event, bounds);
            } else {
                boolean possible = ids.keySet().stream()
                        .anyMatch(any -> couldBe(any, truth, pool) && new Bounds(any, truth).contain(wait));
                check(possible, "wrong wait", event, "that of any submission of its object");
            }
        }
    }

    private static boolean couldBe(Submission submission, Start start, String pool) {
        return submission.taskObject == start.taskObject() && submission.pool.equals(pool) && !submission.dropped;
    }

    private record Bounds(long leastMicros, long mostMicros) {
        Bounds(Submission submission, Start start) {
            this(
                    Math.max(0, start.fromNanos() - submission.dueByNanos) / 1000,
                    (start.byNanos() - submission.dueFromNanos) / 1000);
        }

        boolean contain(long micros) {
            return micros >= leastMicros - SLACK_MICROS && micros <= mostMicros + SLACK_MICROS;
        }
    }
}
