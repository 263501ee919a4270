package io.pooltrace.system.live;

import com.shop.live.OldPools;
import io.pooltrace.system.harness.App;
import io.pooltrace.system.harness.Jvm;
import io.pooltrace.system.harness.Result;
import io.pooltrace.system.harness.SystemTest;

/** What the tests of running JVMs share. */
abstract class LiveTest extends SystemTest {
    static final String FINDING = "pooltrace: critical ";

    final Jvm untraced() {
        return java(OldPools.class).withoutAgent().attachable();
    }

    final Jvm traced(String... options) {
        return java(OldPools.class).options(options).attachable();
    }

    static App ready(Jvm jvm) {
        App app = jvm.start();
        app.await("ready");
        return app;
    }

    static String tell(App app, String line) {
        return app.send(line).await("done");
    }

    static Result finish(App app) {
        return app.finish().succeededWithFindingsOnly();
    }

    /** Gives the run folder. */
    final String attach(App app, String... options) {
        return cli("attach", app.pid()).args(options).run().succeeded().out().strip();
    }

    final String detach(App app) {
        return pooltrace("detach", app.pid()).succeeded().out().strip();
    }
}
