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

/** A record is seen with both words and its object, or not at all. Results: records read in the race, and whether all were whole. */
@JCStressTest
@Outcome(id = "[01], true", expect = ACCEPTABLE, desc = "The record was whole.")
@Outcome(expect = FORBIDDEN)
@State
public class PublicationRace {
    private final PageSupply supply = new PageSupply(1 << 20, new ReaderSignal());
    private final TestWriter writer = new TestWriter(supply);
    private List<Long> read;

    public PublicationRace() {
        writer.write(0, 1);
        writer.reader.drain();
    }

    @Actor
    public void write() {
        writer.write(1, 2);
    }

    @Actor
    public void read(IZ_Result result) {
        read = writer.reader.drain();
        result.r1 = read.size();
    }

    @Arbiter
    public void readTheRest(IZ_Result result) {
        read.addAll(writer.reader.drain());
        result.r2 = read.equals(List.of(2L));
    }
}
