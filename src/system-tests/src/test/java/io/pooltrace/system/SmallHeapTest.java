package io.pooltrace.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.system.harness.App;
import io.pooltrace.system.harness.Jvm;
import io.pooltrace.system.harness.Result;
import io.pooltrace.system.harness.SystemTest;

/** Runs fixtures that report on their heap, under {@code -Xmx128m}. */
abstract class SmallHeapTest extends SystemTest {
    private static final long MEGABYTE = 1 << 20;

    final Jvm small(Class<?> main, String what) {
        return java(main).fullSpeed().flags("-Xmx128m", "-XX:+UseSerialGC").args(what);
    }

    static Result assertStaysSmall(App app, long megabytes) {
        eventually(() -> assertThat(app.send("measure").await("alive="))
                .as("classes of the objects kept alive")
                .isEqualTo("[]"));
        Result run = app.finish().succeeded();
        assertThat(run.err().lines()).isEqualTo(run.warnings());
        assertThat(run.number("peak")).as("bytes retained").isLessThan(megabytes * MEGABYTE);
        return run;
    }
}
