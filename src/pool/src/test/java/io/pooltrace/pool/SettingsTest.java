package io.pooltrace.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SettingsTest extends BehaviourTest {
    @Test
    void aLargerCoreStartsOnlyAsManyWorkersAsThereAreQueuedTasks() {
        ThreadPoolExecutor pool = pool(1, 9);
        occupy(pool);
        List<Gate> queued = List.of(submitGate(pool), submitGate(pool));
        pool.setCorePoolSize(9);
        queued.forEach(Gate::thread);
        assertThat(threads.made).hasSize(3);
        assertThat(pool.getActiveCount()).isEqualTo(3);
    }

    @Test
    void aSmallerCoreAndAShorterKeepAliveReachIdleWorkers() {
        ThreadPoolExecutor pool = pool(3, 3);
        assertThat(pool.prestartAllCoreThreads()).isEqualTo(3);
        assertThat(pool.prestartCoreThread()).isFalse();
        threads.awaitParked();
        pool.setCorePoolSize(1);
        eventually(() -> threads.made.stream().allMatch(thread -> thread.getState() == Thread.State.TIMED_WAITING));
        pool.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
        eventually(() -> pool.getPoolSize() == 1);
        pool.allowCoreThreadTimeOut(true);
        eventually(() -> pool.getPoolSize() == 0);
        assertThat(pool.getLargestPoolSize()).isEqualTo(3);
    }

    @Test
    void aWorkerAboveTheNewMaximumLeavesThoughTasksAreQueued() {
        ThreadPoolExecutor pool = pool(2, 2);
        Gate leaving = occupy(pool);
        occupy(pool);
        Gate queued = submitGate(pool);
        pool.setCorePoolSize(1);
        pool.setMaximumPoolSize(1);
        leaving.open();
        eventually(() -> !leaving.thread().isAlive());
        assertThat(pool.getQueue()).containsExactly(queued);
    }

    @Test
    void badArgumentsAreRefusedInTheWordsOfTheRunningJdk() {
        List<Consumer<ThreadPoolExecutor>> mistakes = List.of(
                pool -> pool.execute(null),
                pool -> pool.submit((Runnable) null),
                pool -> pool.setCorePoolSize(-1),
                pool -> pool.setCorePoolSize(6),
                pool -> pool.setMaximumPoolSize(0),
                pool -> pool.setMaximumPoolSize(3),
                pool -> pool.setKeepAliveTime(-1, TimeUnit.SECONDS),
                pool -> pool.setKeepAliveTime(0, TimeUnit.SECONDS),
                pool -> pool.setKeepAliveTime(1, null),
                pool -> pool.setThreadFactory(null),
                pool -> pool.setRejectedExecutionHandler(null));
        ThreadPoolExecutor stock = new ThreadPoolExecutor(1, 5, 1, TimeUnit.HOURS, new LinkedBlockingQueue<>());
        ThreadPoolExecutor tested = pool(1, 5);
        for (ThreadPoolExecutor pool : List.of(stock, tested)) {
            pool.setCorePoolSize(4);
            pool.allowCoreThreadTimeOut(true);
        }
        for (Consumer<ThreadPoolExecutor> mistake : mistakes) {
            Throwable expected = catchThrowable(() -> mistake.accept(stock));
            assertThatThrownBy(() -> mistake.accept(tested)).hasToString(expected.toString());
        }
        assertThat(catchThrowable(() -> tested.awaitTermination(1, null)))
                .hasToString(
                        catchThrowable(() -> stock.awaitTermination(1, null)).toString());
        assertThat(List.of(tested.getCorePoolSize(), tested.getMaximumPoolSize()))
                .containsExactly(4, 5);
    }

    @Test
    void coreThreadsCannotTimeOutWithoutAKeepAlive() {
        ThreadPoolExecutor pool = pool(1, 1);
        pool.setKeepAliveTime(0, TimeUnit.SECONDS);
        assertThatThrownBy(() -> pool.allowCoreThreadTimeOut(true))
                .hasMessage("Core threads must have nonzero keep alive times");
    }
}
