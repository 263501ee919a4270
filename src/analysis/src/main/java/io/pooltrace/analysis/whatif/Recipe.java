package io.pooltrace.analysis.whatif;

import io.pooltrace.analysis.LibraryProfile;
import io.pooltrace.analysis.LibraryProfile.SettingsForm;
import io.pooltrace.recording.PoolInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Settings as a pool's owner writes them, and where. */
public record Recipe(String where, List<String> lines) {

    private static final long SECOND = 1_000_000;

    /** A recording does not tell which of a framework's ways configured the pool, so it gives each of them. */
    static List<Recipe> of(PoolInfo pool, Sizing sizing, Sizing recorded) {
        boolean keepAlive = sizing.keepAliveMicros() != recorded.keepAliveMicros();
        boolean queue = sizing.queue() != recorded.queue();
        String owner = Objects.requireNonNullElse(pool.owner(), "");
        List<Recipe> recipes = LibraryProfile.of(pool).forms().stream()
                .filter(form -> form.appliesTo().test(pool))
                .map(form -> fill(form, pool, sizing, queue, keepAlive))
                .toList();
        if (!recipes.isEmpty()) {
            return recipes;
        }
        String where = owner.isEmpty()
                ? "In the code" + at(pool) + ", keeping any thread factory and handler"
                : "Through " + owner + ", which builds the pool" + at(pool) + ", the equivalent of";
        return List.of(new Recipe(where, List.of(constructor(pool, sizing))));
    }

    private static String at(PoolInfo pool) {
        return pool.site() == null ? "" : " at " + pool.site();
    }

    private static String constructor(PoolInfo pool, Sizing sizing) {
        long micros = sizing.keepAliveMicros();
        String keepAlive = micros % SECOND == 0
                ? micros / SECOND + "L, TimeUnit.SECONDS"
                : micros % 1000 == 0 ? micros / 1000 + "L, TimeUnit.MILLISECONDS" : micros + "L, TimeUnit.MICROSECONDS";
        String queue;
        if (sizing.queue() == 0) {
            queue = "SynchronousQueue<>()";
        } else if (sizing.queue() == PoolInfo.UNBOUNDED) {
            queue = "LinkedBlockingQueue<>()";
        } else {
            boolean array = pool.queueClass().endsWith(".ArrayBlockingQueue");
            queue = (array ? "Array" : "Linked") + "BlockingQueue<>(" + sizing.queue() + ")";
        }
        return "new ThreadPoolExecutor(" + literal(sizing.core()) + ", " + literal(sizing.max()) + ", " + keepAlive
                + ", new " + queue + ")";
    }

    private static String literal(int size) {
        return size == Integer.MAX_VALUE ? "Integer.MAX_VALUE" : Integer.toString(size);
    }

    private static Recipe fill(SettingsForm form, PoolInfo pool, Sizing sizing, boolean queue, boolean keepAlive) {
        List<String> settings =
                new ArrayList<>(List.of(fill(form.core(), sizing.core()), fill(form.max(), sizing.max())));
        if (queue) {
            settings.add(fill(form.queue(), sizing.queue()));
        }
        if (keepAlive) {
            long micros = sizing.keepAliveMicros();
            settings.add(form.keepAlive()
                    .replace("{seconds}", Long.toString((micros + SECOND - 1) / SECOND))
                    .replace("{millis}", Long.toString((micros + 999) / 1000)));
        }
        return new Recipe(
                form.where().replace("{at}", at(pool)),
                String.join(form.separator(), settings).lines().toList());
    }

    private static String fill(String template, int size) {
        return template.replace("{n}", Integer.toString(size)).replace("{java}", literal(size));
    }
}
