package io.pooltrace.benchmarks;

import com.shop.bench.FirstTask;
import com.shop.bench.Library;
import java.io.IOException;
import java.util.List;

/** What an agent adds to the life of the smallest program. */
final class StartSuite {
    private StartSuite() {}

    static void run(Bench bench, List<Contender> contenders) throws IOException {
        try (Contest contest = new Contest(contenders)) {
            contest.dropLibraries();
            contest.drop(contender -> contender == Contender.ATTACHED, "it comes after the start");
            Contest.Launcher program = contender ->
                    bench.start(contender, "-cp", bench.classPath(Library.NONE), FirstTask.class.getName());
            // Not counted: it brings the jars into the file cache.
            contest.inTurn(contender -> contest.start(contender, program).finish());
            for (int round = 0; round < bench.rounds(15); round++) {
                contest.inTurn(contender -> {
                    Child child = contest.start(contender, program);
                    child.await("ran");
                    contest.note(contender, "first", child.ageMillis());
                    child.finish();
                    contest.note(contender, "exit", child.ageMillis());
                    if (contender.isOurs()
                            && Bench.filesOf(child, "pools.log").stream()
                                    .allMatch(log -> log.toFile().length() == 0)) {
                        throw new RunFailed("it wrote no log");
                    }
                });
            }
            contest.valueColumn("ms to the first task", "first", 0);
            contest.addedColumn("added to that", "first", 0);
            contest.ofLightestPeerColumn("added to the first task", "first");
            contest.valueColumn("ms to exit", "exit", 0);
            contest.addedColumn("added to exit", "exit", 0);
            contest.ofLightestPeerColumn("added to exit", "exit");
            contest.print("Start-up of a small program");
        }
    }
}
