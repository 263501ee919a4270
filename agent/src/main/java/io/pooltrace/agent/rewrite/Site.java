package io.pooltrace.agent.rewrite;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.Label;

/**
 * Follows the code from one {@code new ThreadPoolExecutor} to its constructor call, to prove that the blank object is
 * duplicated once and then not touched: no instruction reaches down to it, and no jump carries it elsewhere. Compilers
 * break this when an argument holds a {@code try}, for which they move the stack into variables.
 */
final class Site {
    /** What an instruction that cannot be followed is said to take from the stack. */
    static final int EVERYTHING = 1 << 16;

    private static final int REFERENCES = 2;
    private static final int UNREACHABLE = -1;

    /** Stack slots from the blank object's upward. */
    private int depth = 1;

    private boolean safe = true;
    private final Map<Label, Integer> depthAtTarget = new HashMap<>();
    private final Set<Label> passed = new HashSet<>();

    boolean isFresh() {
        return depth == 1;
    }

    void duplicated() {
        depth = REFERENCES;
    }

    void step(int taken, int given) {
        safe &= depth - taken >= REFERENCES;
        depth += given - taken;
    }

    void jump(Label target) {
        depthAtTarget.put(target, depth);
    }

    void flowEnds() {
        depth = UNREACHABLE;
    }

    void reach(Label label) {
        passed.add(label);
        depth = depthAtTarget.getOrDefault(label, depth);
    }

    /** Whether a constructor call that takes these slots would leave exactly one reference, the one on the stack. */
    boolean isSafeToConstruct(int taken) {
        return safe && depth - taken == 1 && passed.containsAll(depthAtTarget.keySet());
    }
}
