package io.pooltrace.analysis.whatif;

import io.pooltrace.recording.Order;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Turns replays into a prediction. Where run times are drawn, a few long ones that happen to fall together can sway a
 * short recording, so it is replayed with several draws and the middle result is taken.
 */
final class Predictor {
    private static final int DRAWS = 9;

    /** Beyond this many tasks, chance evens out within one replay. */
    private static final int SHORT_RECORDING = 100_000;

    private final Traffic traffic;
    private final int usefulThreads;
    private final boolean lacksRunTimes;

    Predictor(Traffic traffic, int usefulThreads, boolean lacksRunTimes) {
        this.traffic = traffic;
        this.usefulThreads = usefulThreads;
        this.lacksRunTimes = lacksRunTimes;
    }

    int usefulThreads() {
        return usefulThreads;
    }

    Figures predict(Proposal proposal) {
        return middle(replays(proposal));
    }

    /** One for each draw. */
    List<Figures> replays(Proposal proposal) {
        return IntStream.range(0, draws(proposal))
                .mapToObj(seed -> new Replay(traffic, proposal, usefulThreads, seed).play())
                .toList();
    }

    static Figures middle(List<Figures> all) {
        return new Figures(
                all.get(0).submitted(),
                middle(all, Figures::rejected).rejected(),
                middle(all, Figures::p99).waits(),
                middle(all, Figures::peakThreads).peakThreads(),
                middle(all, Figures::peakQueue).peakQueue());
    }

    /** Whether the prediction rejects nothing and has a p99 wait of at most that. */
    boolean meets(Proposal proposal, long p99Micros) {
        return draws(proposal) == 1
                ? new Replay(traffic, proposal, usefulThreads, 0).meets(p99Micros)
                : predict(proposal).meets(p99Micros);
    }

    private int draws(Proposal proposal) {
        boolean byChance = lacksRunTimes || proposal.load() > 1;
        return byChance && traffic.runs().size() * proposal.load() <= SHORT_RECORDING ? DRAWS : 1;
    }

    private static Figures middle(List<Figures> all, ToLongFunction<Figures> by) {
        return Order.sorted(all, Comparator.comparingLong(by)).get(all.size() / 2);
    }
}
