package io.pooltrace.cli.report;

import io.pooltrace.analysis.PoolStats;
import io.pooltrace.analysis.Series;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary.Window;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A pool's chart at every resolution, so that the page can zoom without ever averaging percentiles. Steps of a second
 * or more come from windows, and finer ones from single events.
 */
final class ZoomableChart {
    private static final long MILLISECOND = 1_000;
    private static final long SECOND = 1_000_000;

    /** Coarsest first. Each is a multiple of the next. */
    private static final long[] WINDOW_SECONDS = {86_400, 14_400, 3_600, 1_200, 300, 60, 20, 5, 1};

    private static final long[] EVENT_MICROS = {250_000, 50_000, 10_000, 2_000, 500, 100};
    private static final long INCIDENT_STEP = 2 * MILLISECOND;

    /** A layer of this few steps serves the widest view, so that no coarser one is needed. */
    private static final int FEWEST_STEPS = 40;

    private static final int TYPICAL_ROW_BYTES = 60;
    private static final int MOST_STEPS_AROUND_INCIDENT = 200;

    private final Span span;
    private final long room;
    private final List<Incident> incidents;

    /** Coarsest first. */
    private final List<Layer> layers = new ArrayList<>();

    /** {@code room} is in bytes of the page. */
    ZoomableChart(Span span, long room, List<Incident> incidents) {
        this.span = span;
        this.room = room;
        this.incidents = incidents;
    }

    /** The windows of all the pool's series, in order of their ends. */
    static List<Window> windowsOf(List<Series> series) {
        List<Window> windows = new ArrayList<>();
        for (Series each : series) {
            windows.addAll(each.windows());
        }
        windows.sort(Comparator.comparingLong(Window::time));
        return windows;
    }

    /**
     * Builds the layers of a second or more. {@code whole} is the same pool over the whole run. If the run
     * has not {@code ended}, the window after its last may be missing instead of empty.
     */
    void addWindows(PoolStats pool, List<Series> whole, boolean ended) {
        Layer finest = null;
        for (long seconds : WINDOW_SECONDS) {
            finest = addLayer(seconds * SECOND, finest);
        }
        List<Window> windows = windowsOf(pool.series());
        windows.sort(Comparator.comparingLong(Window::start));
        long from = Math.max(span.from(), whole.get(0).status().created());
        long last =
                windows.isEmpty() ? span.to() : windows.get(windows.size() - 1).time();
        long to = !ended && span.to() - last <= Report.WINDOW_LAG_MICROS ? last : span.to();
        for (Window window : windows) {
            from = Math.min(from, Math.max(window.start(), whole.get(0).status().created()));
            to = Math.max(to, window.time());
        }
        Map<Integer, Gauges> levels = new HashMap<>();
        for (Series each : whole) {
            for (Window window : each.windows()) {
                if (window.time() <= span.from()) {
                    levels.put(each.id(), window.last());
                }
            }
        }
        Objects.requireNonNull(finest)
                .begin(
                        from,
                        windows.isEmpty() ? pool.settings() : windows.get(0).settings(),
                        sum(levels));
        for (Window window : windows) {
            levels.put(window.series(), window.last());
            finest.add(Bin.of(window, sum(levels)));
        }
        finest.end(to);
    }

    private static Gauges sum(Map<Integer, Gauges> levels) {
        levels.values().removeIf(Gauges.ZERO::equals);
        Gauges sum = Gauges.ZERO;
        for (Gauges level : levels.values()) {
            sum = Bin.sum(sum, level);
        }
        return sum;
    }

    /** Whether steps of this size over the whole span have a chance to fit. A task changes at most three of them. */
    private boolean mayFit(long step, long tasks) {
        return Math.min((span.to() - span.from()) / step, 3 * tasks) * TYPICAL_ROW_BYTES <= room / 2;
    }

    /** Whether any layer under a second could cover the whole span. */
    boolean wantsAllEvents(long tasks) {
        return mayFit(EVENT_MICROS[0], tasks);
    }

    /** Adds the layers under a second that are worth building, and returns them coarsest first. */
    List<Layer> addEventLayers(long tasks) {
        int first = layers.size();
        Layer finest = addLayer(EVENT_MICROS[0], null);
        for (long step : EVENT_MICROS) {
            if (step < finest.step && (mayFit(step, tasks) || (step >= INCIDENT_STEP && !incidents.isEmpty()))) {
                finest = addLayer(step, finest);
            }
        }
        return List.copyOf(layers.subList(first, layers.size()));
    }

    private Layer addLayer(long step, @Nullable Layer coarser) {
        // Half the room is for close-ups, of which an incident has up to eight, each reaching both ways.
        long steps = room / 2 / Math.max(1, incidents.size()) / 8 / 2 / TYPICAL_ROW_BYTES;
        long reach = step * Math.min(steps, MOST_STEPS_AROUND_INCIDENT);
        List<Span> focus = new ArrayList<>();
        for (Incident incident : incidents) {
            focus.add(new Span(incident.time() - reach, incident.time() + reach));
        }
        Layer layer = new Layer(step, coarser, layers.isEmpty() ? Long.MAX_VALUE : room, focus);
        layers.add(layer);
        return layer;
    }

    /** The layers that fit the room, coarsest first. The first covers the whole span. */
    List<Layer> chosen() {
        List<Layer> chosen = new ArrayList<>();
        long left = room;
        for (Layer layer : layers) {
            boolean overview = layer.step >= SECOND && (span.to() - span.from()) / layer.step <= FEWEST_STEPS;
            if (chosen.isEmpty() || (overview && layer.isWhole())) {
                chosen.clear();
                chosen.add(layer);
                left = room - layer.bytes();
                continue;
            }
            if (layer.bytes() > (incidents.isEmpty() ? left : left / 2)) {
                layer.narrow();
            }
            if (layer.bytes() > 0 && layer.bytes() <= left) {
                chosen.add(layer);
                left -= layer.bytes();
            }
        }
        return chosen;
    }
}
