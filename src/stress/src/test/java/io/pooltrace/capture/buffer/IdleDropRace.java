package io.pooltrace.capture.buffer;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Dropping the page of a closed chunk does not disturb the thread's next write. Results: whether the record came, and whether every byte came back, once. */
@JCStressTest
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "The write began another chunk.")
@Outcome(expect = FORBIDDEN)
@State
public class IdleDropRace {
    private final PageSupply supply = new PageSupply(1 << 20, new ReaderSignal());
    private final TestWriter writer = new TestWriter(supply);

    public IdleDropRace() {
        writer.write(0, 1, 100);
        writer.reader.drain();
        writer.reader.reclaimIfIdle(BufferReader.IDLE_MICROS);
    }

    @Actor
    public void write() {
        writer.write(100 * BufferReader.IDLE_MICROS, 2);
    }

    @Actor
    public void drop() {
        writer.reader.reclaim(BufferReader.IDLE_MICROS);
    }

    @Arbiter
    public void read(ZZ_Result result) {
        result.r1 = writer.reader.drain().equals(List.of(2L));
        writer.reader.close();
        supply.trim();
        result.r2 = supply.usedBytes() == 0 && !supply.isInUse();
    }
}
