package io.pooltrace.capture.buffer;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** A page goes to another writer only when read and cleared. Results: whether it did, and whether each writer's records were whole. */
@JCStressTest
@Outcome(id = "true, true, true", expect = ACCEPTABLE, desc = "The page was used again.")
@Outcome(id = "false, true, true", expect = ACCEPTABLE, desc = "The other writer made its own.")
@Outcome(expect = FORBIDDEN)
@State
public class PageReuseRace {
    private final PageSupply supply = new PageSupply(1 << 20, new ReaderSignal());
    private final TestWriter writer = new TestWriter(supply);
    private final TestWriter other = new TestWriter(supply);
    private final Page page;

    public PageReuseRace() {
        writer.write(0, 1);
        page = writer.chunk.page;
        writer.write(Chunk.LONGEST_MICROS + 1, 2);
    }

    @Actor
    public void readAndGiveBack(ZZZ_Result result) {
        result.r2 = writer.reader.drain().equals(List.of(1L, 2L));
    }

    @Actor
    public void takeAndWrite() {
        other.write(0, 3);
    }

    @Arbiter
    public void readTheOther(ZZZ_Result result) {
        result.r1 = other.chunk.page == page;
        result.r3 = other.reader.drain().equals(List.of(3L));
    }
}
