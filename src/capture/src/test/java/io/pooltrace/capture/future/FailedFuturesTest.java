package io.pooltrace.capture.future;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.adapter.Adapters;
import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.base.TestJdkAccess;
import io.pooltrace.capture.model.Origin;
import io.pooltrace.capture.probe.PoolProbe;
import io.pooltrace.capture.probe.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test's own thread plays a worker. */
class FailedFuturesTest {
    private static final int MORE_THAN_THE_LIMIT = 600;

    private final Session session = new Session(true);
    private final ExecutorService pool = Executors.newCachedThreadPool();

    /** Keeps them from being collected. */
    private final List<Throwable> thrown = new ArrayList<>();

    private PoolProbe probe;
    private FailedFutures futures;

    @BeforeEach
    void becomeAWorker() {
        TestJdkAccess.install();
        session.start();
        probe = PoolProbe.open(pool, Adapters.of(pool), new Origin("Shop.open", null, null), true);
        probe.workerOn(Thread.currentThread()).taskStarting(new Object());
        futures = FailedFutures.of(session);
    }

    @AfterEach
    void stop() {
        session.stop();
        probe.clear();
        pool.shutdown();
        assertThat(Faults.latest).isNull();
    }

    private Throwable failAt(int line, boolean periodic) {
        Throwable failure = new IllegalStateException("line " + line);
        failure.setStackTrace(
                new StackTraceElement[] {new StackTraceElement("com.shop.Till", "pay", "Till.java", line)});
        thrown.add(failure);
        FailedFutures.failing(failure, false, periodic);
        return failure;
    }

    private List<String> messages() {
        return futures.groups().stream().map(group -> group.message).toList();
    }

    @Test
    void failuresAreGroupedByTheirLine() {
        failAt(1, false);
        failAt(2, false);
        failAt(1, false);

        assertThat(futures.groups()).extracting(group -> group.count.get()).containsExactly(2L, 1L);
        assertThat(futures.groups().get(1).frame).isEqualTo("com.shop.Till.pay(Till.java:2)");
    }

    @Test
    void aFailureIsReadOnceEvenThroughADependentStage() {
        Throwable failure = failAt(1, false);
        failAt(1, false);

        FailedFutures.reading(new CompletionException(failure), false);
        assertThat(futures.sweep()).hasSize(1);
        FailedFutures.reading(failure, false);

        assertThat(futures.groups().get(0).read).hasValue(1);
    }

    @Test
    void aFailureThatIsCollectedUnreadIsCounted() {
        failAt(1, false);

        futures.sweep().iterator().next().enqueue();

        assertThat(futures.sweep()).isEmpty();
        assertThat(futures.groups().get(0).collectedUnread).hasValue(1);
    }

    @Test
    void aCancellationIsNoFailure() {
        FailedFutures.failing(new CancellationException(), false, false);

        assertThat(futures.groups()).isEmpty();
    }

    @Test
    void aNewGroupIsSeenAfterMoreThanTheLimit() {
        for (int line = 1; line <= MORE_THAN_THE_LIMIT; line++) {
            failAt(line, false);
        }

        failAt(9000, false);

        assertThat(messages()).contains("line 9000").hasSizeLessThan(MORE_THAN_THE_LIMIT);
        assertThat(futures.groups()).extracting(group -> group.id).doesNotHaveDuplicates();
    }

    @Test
    void groupsThatWereReadGiveWayFirstAndCanComeBack() {
        failAt(1, true);
        failAt(2, false);
        for (int line = 3; line <= MORE_THAN_THE_LIMIT; line++) {
            FailedFutures.reading(failAt(line, false), false);
        }
        assertThat(messages()).contains("line 1", "line 2").doesNotContain("line 3");

        failAt(3, false);

        assertThat(messages()).contains("line 3");
    }

    @Test
    void aStormDoesNotHideALoneFailure() {
        for (int i = 0; i < 25_000; i++) {
            failAt(1, false);
        }
        assertThat(futures.sweep().size()).isLessThanOrEqualTo(10_000);

        failAt(2, false);

        assertThat(futures.sweep().stream()
                        .map(unread -> unread.group().message)
                        .distinct())
                .containsExactlyInAnyOrder("line 1", "line 2");
    }
}
