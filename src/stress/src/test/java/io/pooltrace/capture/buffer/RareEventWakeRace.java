package io.pooltrace.capture.buffer;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** A reader that goes to sleep misses no rare event. Results: whether its last look saw one, and whether it was woken. */
@JCStressTest
@Outcome(
        id = {"true, false", "false, true", "true, true"},
        expect = ACCEPTABLE,
        desc = "The reader knows.")
@Outcome(expect = FORBIDDEN)
@State
public class RareEventWakeRace {
    private final ReaderSignal signal = new ReaderSignal();
    private final RareEventQueue<TestEvent> queue = new RareEventQueue<>(1 << 20, signal);

    public RareEventWakeRace() {
        signal.wakeIfAsleep();
    }

    @Actor
    public void write() {
        queue.offer(new TestEvent(1));
    }

    @Actor
    public void goToSleep(ZZ_Result result) {
        signal.requestWake();
        result.r1 = queue.peek() != null;
    }

    @Arbiter
    public void check(ZZ_Result result) {
        result.r2 = !signal.isQuiet();
    }
}
