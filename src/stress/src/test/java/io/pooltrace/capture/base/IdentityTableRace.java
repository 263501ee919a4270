package io.pooltrace.capture.base;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.pooltrace.capture.base.IdentityTable.Entry;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** An addition that replaces the array hides no older entry, and publishes its own. Results: the numbers of the older and the new entry, or -1. */
@JCStressTest
@Outcome(id = "1, -1", expect = ACCEPTABLE, desc = "The search was first.")
@Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "The addition was first.")
@Outcome(expect = FORBIDDEN)
@State
public class IdentityTableRace {
    /** As many as the smallest array takes. */
    private static final Object[] OLDER = new Object[8];

    private static final Object NEW = new Object();

    static {
        for (int i = 0; i < OLDER.length; i++) {
            OLDER[i] = new Object();
        }
    }

    private static final class Numbered extends Entry<Object> {
        int number;

        Numbered(Object key, int number) {
            super(key);
            this.number = number;
        }
    }

    private final IdentityTable<Numbered> table = new IdentityTable<>();

    public IdentityTableRace() {
        for (Object key : OLDER) {
            table.add(key, new Numbered(key, 1));
        }
    }

    @Actor
    public void add() {
        table.add(NEW, new Numbered(NEW, 2));
    }

    @Actor
    public void find(II_Result result) {
        result.r1 = numberOf(OLDER[OLDER.length - 1]);
        result.r2 = numberOf(NEW);
    }

    private int numberOf(Object key) {
        Numbered entry = table.find(key);
        return entry == null ? -1 : entry.number;
    }
}
