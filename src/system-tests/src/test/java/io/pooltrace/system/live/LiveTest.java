package io.pooltrace.system.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.shop.live.OldPools;
import io.pooltrace.system.harness.App;
import io.pooltrace.system.harness.Jvm;
import io.pooltrace.system.harness.Result;
import io.pooltrace.system.harness.SystemTest;

/** What the tests of running JVMs share. */
abstract class LiveTest extends SystemTest {
    /** Spares the lines that Java 21 and newer print on an attach. */
    static final String NO_WARNING = "-XX:+EnableDynamicAgentLoading";

    static final String FINDING = "pooltrace: critical ";

    final Jvm untraced() {
        return java(OldPools.class).withoutAgent().flags(NO_WARNING);
    }

    final Jvm traced(String... options) {
        return java(OldPools.class).options(options).flags(NO_WARNING);
    }

    static App ready(Jvm jvm) {
        App app = jvm.start();
        app.await("ready");
        return app;
    }

    static String tell(App app, String line) {
        return app.send(line).await("done");
    }

    /** The fixtures are in trouble on purpose, so findings may reach standard error. Nothing else may. */
    static Result finish(App app) {
        Result result = app.finish().succeeded();
        assertThat(result.err().lines()).allMatch(line -> line.startsWith(FINDING));
        return result;
    }

    /** Gives the run folder. */
    final String attach(App app, String... options) {
        return cli("attach", app.pid()).args(options).run().succeeded().out().strip();
    }

    final String detach(App app) {
        return pooltrace("detach", app.pid()).succeeded().out().strip();
    }
}
