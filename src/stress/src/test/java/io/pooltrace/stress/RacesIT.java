package io.pooltrace.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.openjdk.jcstress.JCStress;
import org.openjdk.jcstress.Options;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.runners.TestList;

/** Runs every jcstress test of this module. Its report is in {@code target/results}. */
class RacesIT {
    /** Naming a JVM option keeps jcstress from trying each compiler in turn. */
    private static final String SHORT = "-iters 1 -time 200 -jvmArgs -XX:+UseParallelGC";

    /** About how many kinds of JVM jcstress tries when left to choose: the interpreter, and each compiler's modes. */
    private static final int KINDS_OF_JVM = 8;

    @Test
    void everyRaceRunsAndNoneHasAForbiddenResult() throws Exception {
        int seconds = Integer.getInteger("stress.seconds", 0);
        String length = seconds == 0 ? SHORT : "-iters 1 -time " + 1000L * seconds / KINDS_OF_JVM;
        Options options =
                new Options(("-c 2 -f 1 -fsm 1 -sc false -af NONE -pth false -strideCount 10 " + length).split(" "));
        assertThat(options.parse())
                .as("jcstress accepts its options, which need two cores")
                .isTrue();

        // It throws on a forbidden result or an error, but is content when nothing could run.
        new JCStress(options).run();

        assertThat(racesWithSamples(options.getResultFile()))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(TestList.tests());
    }

    private static Set<String> racesWithSamples(String resultFile) throws Exception {
        Set<String> names = new TreeSet<>();
        DiskReadCollector results = new DiskReadCollector(resultFile, result -> {
            if (result.getTotalCount() > 0) {
                names.add(result.getName());
            }
        });
        try {
            results.dump();
        } finally {
            results.close();
        }
        return names;
    }
}
