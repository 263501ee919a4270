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

/** The reader does not leave a chunk before its last record. Results: records read in the race, and whether all came in order. */
@JCStressTest
@Outcome(id = "[012], true", expect = ACCEPTABLE, desc = "None was lost.")
@Outcome(expect = FORBIDDEN)
@State
public class PageTurnRace {
    private final PageSupply supply = new PageSupply(1 << 20, new ReaderSignal());
    private final TestWriter writer = new TestWriter(supply);
    private List<Long> read;

    public PageTurnRace() {
        // Leaves a free page, so that the turn follows the write closely.
        writer.write(0, 0);
        writer.write(Chunk.LONGEST_MICROS + 1, 1);
        writer.reader.drain();
    }

    @Actor
    public void writeAndTurn() {
        writer.write(0, 2);
        writer.write(3 * Chunk.LONGEST_MICROS, 3);
    }

    @Actor
    public void read(IZ_Result result) {
        read = writer.reader.drain();
        for (int look = 0; look < 8 && read.size() < 2; look++) {
            read.addAll(writer.reader.drain());
        }
        result.r1 = read.size();
    }

    @Arbiter
    public void readTheRest(IZ_Result result) {
        read.addAll(writer.reader.drain());
        result.r2 = read.equals(List.of(2L, 3L));
    }
}
