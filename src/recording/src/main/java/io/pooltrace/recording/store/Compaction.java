package io.pooltrace.recording.store;

import io.pooltrace.recording.Evidence.JvmLoad;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.Milestone;
import io.pooltrace.recording.Summary.Window;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes a smaller copy of the summaries, in two streaming passes. The first measures the file. The second drops what
 * is superseded, merges old windows and thins out full shelves, and copies whatever was appended meanwhile.
 */
final class Compaction {
    private static final int SUMMARIES_A_STEP = 200;
    private static final int INCIDENT_PERCENT_OF_ROOM = 12;
    private static final int SHELF_PERCENT_OF_ROOM = 4;

    /** A longer window has been merged already, and is not worth an incident's room. */
    private static final long FINE_WINDOW_MICROS = 5_000_000;

    /** The load on a shelf, and how much of it the second pass has gone by. */
    private static final class Shelf {
        long load;
        long passed;
    }

    private final AppendFile source;
    private final AppendFile draft;
    private final List<KeptSpan> keptSpans;
    private final long room;
    private final Tiers.Survey survey;
    private final WindowMerger merger;
    private final JvmLoadMerger loadMerger;
    private final SummaryEncoder encoder = new SummaryEncoder();
    private final Map<Object, Long> newestByKey = new HashMap<>();
    private final Map<Object, Shelf> shelves = new HashMap<>();

    /** Episodes of which something was kept. Their ends must be too, or they would seem to go on. */
    private final Set<String> openEpisodes = new HashSet<>();

    private SummaryDecoder decoder;
    private long index;
    private long incidentLoad;

    /** How many summaries the first pass saw, or -1 while it lasts. */
    private long measured = -1;

    private boolean coarsened;
    private long heapBytes;

    Compaction(AppendFile source, Header header, Tiers tiers, List<KeptSpan> keptSpans, long room) throws IOException {
        this.source = source;
        this.keptSpans = keptSpans;
        this.room = room;
        survey = tiers.new Survey(room);
        merger = new WindowMerger(tiers, this::write);
        loadMerger = new JvmLoadMerger(tiers, this::write);
        decoder = new SummaryDecoder(source.blocks());
        draft = source.newDraft(header.encode());
    }

    AppendFile draft() {
        return draft;
    }

    /** Whether any windows moved down a tier. */
    boolean coarsened() {
        return coarsened;
    }

    long heapBytes() {
        return heapBytes;
    }

    /** Returns true once the draft has caught up with the source. */
    boolean step() throws IOException {
        for (int i = 0; i < SUMMARIES_A_STEP || (measured >= 0 && index >= measured); i++) {
            Summary summary = decoder.next();
            if (summary == null) {
                return endPass();
            }
            long load = SummaryFile.load(decoder.lastBytes(), SummaryCodec.heapBytes(summary), room);
            if (measured < 0) {
                measure(summary, load);
            } else {
                copy(summary, load);
            }
            index++;
        }
        return false;
    }

    private boolean endPass() throws IOException {
        if (measured >= 0) {
            merger.flush();
            loadMerger.flush();
            if (!encoder.isEmpty()) {
                draft.append(encoder.seal());
            }
            return true;
        }
        coarsened = survey.moveLimits();
        measured = index;
        index = 0;
        incidentLoad = 0;
        decoder = new SummaryDecoder(source.blocks());
        return false;
    }

    private void measure(Summary summary, long load) {
        Object key = SummaryCodec.keyOf(summary);
        if (key != null) {
            newestByKey.put(key, index);
        } else if (!EvidenceShelves.endsEpisode(summary) && !takesIncidentRoom(summary, load)) {
            if (summary instanceof Window || summary instanceof JvmLoad) {
                survey.add(summary, load);
            } else {
                shelfOf(summary).load += load;
            }
        }
    }

    private void copy(Summary summary, long load) throws IOException {
        Object key = SummaryCodec.keyOf(summary);
        if (key != null) {
            if (index >= newestByKey.getOrDefault(key, index)) {
                write(summary);
            }
        } else if (summary instanceof Window window) {
            merger.add(window, takesIncidentRoom(window, load));
        } else if (summary instanceof JvmLoad jvm) {
            loadMerger.add(jvm, takesIncidentRoom(jvm, load));
        } else if (EvidenceShelves.endsEpisode(summary)) {
            if (openEpisodes.remove(EvidenceShelves.episodeOf(summary)) || index >= measured) {
                write(summary);
            }
        } else if (takesIncidentRoom(summary, load) || staysOnShelf(shelfOf(summary), load)) {
            openEpisodes.add(EvidenceShelves.episodeOf(summary));
            write(summary);
        }
    }

    /** The earliest and the latest stay. */
    private boolean staysOnShelf(Shelf shelf, long load) {
        long half = room * SHELF_PERCENT_OF_ROOM / 100 / 2;
        long before = shelf.passed;
        shelf.passed += load;
        return before < half || shelf.load - shelf.passed < half;
    }

    private Shelf shelfOf(Summary summary) {
        return shelves.computeIfAbsent(SummaryCodec.shelfOf(summary), unused -> new Shelf());
    }

    /** What belongs to an incident stays as it is, earliest first, until that room is used up. */
    private boolean takesIncidentRoom(Summary summary, long load) {
        long start = summary instanceof Window window
                ? window.start()
                : summary instanceof JvmLoad jvm ? jvm.start() : summary.time();
        if (incidentLoad >= room * INCIDENT_PERCENT_OF_ROOM / 100
                || summary instanceof Milestone
                || summary.time() - start > FINE_WINDOW_MICROS) {
            return false;
        }
        for (KeptSpan keptSpan : keptSpans) {
            if (keptSpan.span().overlaps(start, summary.time())) {
                incidentLoad += load;
                return true;
            }
        }
        return false;
    }

    private void write(Summary summary) throws IOException {
        heapBytes += SummaryCodec.keyOf(summary) == null ? SummaryCodec.heapBytes(summary) : 0;
        encoder.add(summary);
        if (encoder.isFull()) {
            draft.append(encoder.seal());
        }
    }
}
