package io.pooltrace.capture.buffer;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.List;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.IZZ_Result;

/** Closing an idle chunk loses no write. Results: the chunks begun, whether the record came, and whether every byte came back. */
@JCStressTest
@Outcome(id = "1, true, true", expect = ACCEPTABLE, desc = "The write was first.")
@Outcome(id = "2, true, true", expect = ACCEPTABLE, desc = "The write began another chunk.")
@Outcome(expect = FORBIDDEN)
@State
public class IdleCloseRace {
    private final PageSupply supply = new PageSupply(1 << 20, new ReaderSignal());
    private final TestWriter writer = new TestWriter(supply);

    public IdleCloseRace() {
        writer.write(0, 1);
        writer.reader.drain();
    }

    @Actor
    public void write() {
        writer.write(BufferReader.IDLE_MICROS, 2);
    }

    @Actor
    public void close() {
        writer.reader.reclaimIfIdle(BufferReader.IDLE_MICROS);
    }

    @Arbiter
    public void read(IZZ_Result result) {
        result.r1 = writer.chunksBegun;
        result.r2 = writer.reader.drain().equals(List.of(2L));
        writer.reader.close();
        supply.trim();
        result.r3 = supply.usedBytes() == 0 && !supply.isInUse();
    }
}
