package io.pooltrace.capture.buffer;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Exactly one of two takers gets the one free page, and the other a new one. Results: what each got. */
@JCStressTest
@Outcome(
        id = {"free, new", "new, free"},
        expect = ACCEPTABLE,
        desc = "Each has its own.")
@Outcome(expect = FORBIDDEN)
@State
public class FreePageRace {
    private final PageSupply supply = new PageSupply(1 << 20, new ReaderSignal());
    private final Page free = supply.take(false);

    public FreePageRace() {
        supply.giveBack(new Chunk(free, 0, 0), free);
    }

    @Actor
    public void first(LL_Result result) {
        result.r1 = take();
    }

    @Actor
    public void second(LL_Result result) {
        result.r2 = take();
    }

    private String take() {
        Page page = supply.take(false);
        return page == null ? "none" : page == free ? "free" : "new";
    }
}
