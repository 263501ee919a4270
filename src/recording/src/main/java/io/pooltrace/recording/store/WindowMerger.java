package io.pooltrace.recording.store;

import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.Window;
import io.pooltrace.recording.Windows;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Merges a stream of windows into the periods of their tiers, holding one unfinished window for each series. */
final class WindowMerger {
    /** Past this much heap, unfinished windows are held encoded, which is slower and some twenty times smaller. */
    private static final long MAX_HEAP_BYTES = 2 << 20;

    /** Past this much of those, further windows are left unmerged until the next compaction. */
    private static final long MAX_ENCODED_BYTES = 8 << 20;

    interface Output {
        void write(Summary summary) throws IOException;
    }

    private record Unfinished(
            int tier, long period, @Nullable Window window, byte @Nullable [] encoded) {}

    private final Tiers tiers;
    private final Output output;
    private final Map<Integer, Unfinished> bySeries = new LinkedHashMap<>();
    private long latestPeriod = Long.MIN_VALUE;
    private long heapBytes;
    private long encodedBytes;

    WindowMerger(Tiers tiers, Output output) {
        this.tiers = tiers;
        this.output = output;
    }

    /** A window that is to stay {@code asItIs} also parts those before it from those after. */
    void add(Window window, boolean asItIs) throws IOException {
        int tier = tiers.tierOf(window);
        long period = tiers.periodOf(window);
        if (period > latestPeriod) {
            flush();
            latestPeriod = period;
        }
        boolean merges = !asItIs && tier != Tiers.FINEST;
        Window merged = window;
        Unfinished earlier = bySeries.remove(window.series());
        if (earlier != null) {
            if (merges && earlier.tier() == tier && earlier.period() == period) {
                merged = Windows.merge(take(earlier), window);
            } else {
                output.write(take(earlier));
            }
        }
        if (merges && encodedBytes < MAX_ENCODED_BYTES) {
            bySeries.put(window.series(), hold(tier, period, merged));
        } else {
            output.write(window);
        }
    }

    void flush() throws IOException {
        for (Unfinished unfinished : bySeries.values()) {
            output.write(take(unfinished));
        }
        bySeries.clear();
    }

    private Unfinished hold(int tier, long period, Window window) {
        if (heapBytes < MAX_HEAP_BYTES) {
            heapBytes += SummaryCodec.heapBytes(window);
            return new Unfinished(tier, period, window, null);
        }
        FieldWriter out = new FieldWriter();
        new SummaryCodec().write(out, window);
        out.block.low(0, BitReader.SLACK_BYTES * Byte.SIZE);
        byte[] block = out.block.seal(BlockLayout.DATA);
        encodedBytes += block.length;
        return new Unfinished(tier, period, null, block);
    }

    private Window take(Unfinished unfinished) throws DamageException {
        Window window = unfinished.window();
        if (window != null) {
            heapBytes -= SummaryCodec.heapBytes(window);
            return window;
        }
        byte[] block = Objects.requireNonNull(unfinished.encoded());
        encodedBytes -= block.length;
        FieldReader in = new FieldReader();
        in.load(block, BlockLayout.HEAD_BYTES, block.length - BlockLayout.HEAD_BYTES - BitReader.SLACK_BYTES);
        return (Window) FieldReader.required(new SummaryCodec().read(in));
    }
}
