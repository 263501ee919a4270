package io.pooltrace.benchmarks;

import com.shop.bench.QueueProgram;
import com.shop.bench.QueueProgram.QueueClass;
import com.shop.bench.QueueProgram.Use;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** What the agent costs a JDK queue that no pool uses. */
final class QueueSuite {
    private static final int ELEMENTS = 3_000_000;
    private static final int WARM_UP_ROUNDS = 3;

    private final Bench bench;

    QueueSuite(Bench bench) {
        this.bench = bench;
    }

    void run(List<Contender> contenders) throws IOException {
        for (QueueClass queueClass : QueueClass.values()) {
            try (Contest contest = new Contest(contenders)) {
                contest.dropLibraries();
                for (int fork = 0; fork < bench.forks(5); fork++) {
                    runFork(contest, queueClass);
                }
                for (Use use : Use.values()) {
                    contest.valueColumn(use.description + ", ns an element", use.name(), 1);
                    contest.ofStockColumn(use.description + " ÷ stock's", use.name());
                }
                contest.print(queueClass.name().toLowerCase(Locale.ROOT) + ": a queue that no pool uses");
            }
        }
    }

    private void runFork(Contest contest, QueueClass queueClass) throws IOException {
        contest.inTurn(contender -> {
            Child program = contest.start(contender, c -> bench.startSteered(c, QueueProgram.class, queueClass.name()));
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                for (Use use : Use.values()) {
                    nanosAnElement(program, use);
                }
            }
        });
        for (int round = 0; round < bench.rounds(5); round++) {
            for (Use use : Use.values()) {
                contest.inTurn(
                        contender -> contest.note(contender, use.name(), nanosAnElement(contest.jvm(contender), use)));
            }
        }
        contest.inTurn(contender -> {
            if (contender.isOurs()) {
                Rounds.finishRecorded(bench, contest.jvm(contender));
            }
        });
    }

    private double nanosAnElement(Child program, Use use) throws IOException {
        int elements = bench.scaled(ELEMENTS);
        program.send(use.name() + " " + elements);
        double nanos = Long.parseLong(program.await("done "));
        program.cpu.awaitQuiet();
        return nanos / elements;
    }
}
