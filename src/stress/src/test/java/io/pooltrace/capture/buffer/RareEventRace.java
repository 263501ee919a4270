package io.pooltrace.capture.buffer;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.IZ_Result;

/** Two threads offer, and one of them also reads. Results: events read in the race, and whether each came once and in its thread's order. */
@JCStressTest
@Outcome(id = "[123], true", expect = ACCEPTABLE, desc = "None was lost.")
@Outcome(expect = FORBIDDEN)
@State
public class RareEventRace {
    private final RareEventQueue<TestEvent> queue = new RareEventQueue<>(1 << 20, new ReaderSignal());
    private List<Integer> read;

    @Actor
    public void offer() {
        queue.offer(new TestEvent(1));
        queue.offer(new TestEvent(2));
    }

    @Actor
    public void offerAndRead(IZ_Result result) {
        queue.offer(new TestEvent(3));
        read = TestEvent.drain(queue);
        result.r1 = read.size();
    }

    @Arbiter
    public void readTheRest(IZ_Result result) {
        read.addAll(TestEvent.drain(queue));
        result.r2 = read.remove(Integer.valueOf(3)) && read.equals(List.of(1, 2));
    }
}
