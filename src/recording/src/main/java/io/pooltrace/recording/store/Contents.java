package io.pooltrace.recording.store;

import io.pooltrace.recording.Order;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a run folder or of one file, found by reading headers and trailers only. */
final class Contents {
    /** A run at its largest cap has a few thousand. */
    private static final int MAX_PARTS = 50_000;

    private final Damage damage;
    private final List<Part> segments = new ArrayList<>();
    private @Nullable Part summaries;
    private @Nullable IOException firstFailure;

    private Contents(Damage damage) {
        this.damage = damage;
    }

    static boolean isRunFolder(File folder) {
        return new File(folder, RunFolder.SUMMARIES).isFile()
                || !segmentFiles(folder).isEmpty();
    }

    private static List<File> segmentFiles(File folder) {
        List<File> files = new ArrayList<>();
        for (File file : Runs.entries(folder)) {
            String name = file.getName();
            if (name.startsWith(RunFolder.SEGMENT_PREFIX) && name.endsWith(RunFolder.SEGMENT_SUFFIX) && file.isFile()) {
                files.add(file);
            }
        }
        return files;
    }

    /** In a {@code live} run, a file may be there before its header is. */
    static Contents ofFolder(File folder, boolean live, Damage damage) {
        Contents contents = new Contents(damage);
        File summaries = new File(folder, RunFolder.SUMMARIES);
        if (summaries.isFile()) {
            contents.addFile(summaries, live);
        } else {
            damage.add(RunFolder.SUMMARIES + " is missing, so totals and findings are not known");
        }
        for (File file : segmentFiles(folder)) {
            contents.addFile(file, live);
        }
        Order.sort(
                contents.segments, Comparator.comparingInt(part -> part.header().number()));
        return contents;
    }

    /** The segment of a live run that has this number, if it is there. */
    static @Nullable Part segmentOrNull(File folder, int number) {
        try {
            return Part.ofFile(new File(folder, RunFolder.segmentName(number)));
        } catch (IOException notThere) {
            return null;
        }
    }

    private void addFile(File file, boolean live) {
        try {
            Part part = Part.ofFile(file);
            if (part != null) {
                add(part);
            } else if (!live) {
                throw truncated(file);
            }
        } catch (IOException e) {
            if (file.exists()) {
                fail(file, e);
            }
        }
    }

    /** A bundle, or a file of a run folder on its own. */
    static Contents ofFile(File file, Damage damage) {
        Contents contents = new Contents(damage);
        try (RandomAccessFile opened = new RandomAccessFile(file, "r")) {
            contents.addParts(file, opened);
        } catch (IOException e) {
            contents.fail(file, e);
        }
        return contents;
    }

    private void addParts(File file, RandomAccessFile opened) throws IOException {
        long start = 0;
        do {
            BlockReader blocks = new BlockReader(opened, start, Long.MAX_VALUE);
            Header header = blocks.header();
            if (header == null) {
                throw truncated(file);
            }
            if (header.role() == Header.BUNDLE_END) {
                addNotes(blocks);
                return;
            }
            long end = endOf(blocks);
            add(new Part(file, start, end < 0 ? Long.MAX_VALUE : end, header, Part.trailerBefore(opened, end)));
            if (end < 0 && isBundle()) {
                throw new DamageException("is truncated or damaged after byte " + blocks.position());
            }
            start = end;
        } while (isBundle());
    }

    private static long endOf(BlockReader blocks) throws IOException {
        try {
            return blocks.skipToEnd();
        } catch (DamageException foundAgainWhenRead) {
            return -1;
        }
    }

    private void addNotes(BlockReader blocks) throws IOException {
        while (blocks.nextData()) {
            String line = blocks.format().note(blocks.payload());
            if (line != null) {
                damage.add(line);
            }
        }
        if (!blocks.isComplete()) {
            throw new DamageException("is truncated");
        }
    }

    private void add(Part part) throws DamageException {
        int role = part.header().role();
        if (role == Header.SEGMENT) {
            if (segments.size() >= MAX_PARTS) {
                throw new DamageException("has more than " + MAX_PARTS + " segments");
            }
            segments.add(part);
        } else if (summaries == null && (role == Header.SUMMARIES || role == Header.BUNDLE)) {
            summaries = part;
        }
    }

    private static DamageException truncated(File file) {
        return new DamageException(file.length() == 0 ? "is empty" : "is truncated");
    }

    private void fail(File file, IOException failure) {
        damage.add(file, failure);
        firstFailure = firstFailure == null ? failure : firstFailure;
    }

    /** The header that speaks for the run. Throws if no part can be read. */
    Header header(Path path) {
        if (summaries != null) {
            return summaries.header();
        }
        if (!segments.isEmpty()) {
            return segments.get(0).header();
        }
        throw firstFailure == null
                ? new RecordingException(path + " holds no recording yet")
                : new RecordingException(Damage.describe(path.toString(), firstFailure), firstFailure);
    }

    boolean isBundle() {
        return summaries != null && summaries.header().role() == Header.BUNDLE;
    }

    @Nullable
    Part summaries() {
        return summaries;
    }

    /** Oldest first. */
    List<Part> segments() {
        return segments;
    }

    @Nullable
    Part lastSegment() {
        return segments.isEmpty() ? null : segments.get(segments.size() - 1);
    }
}
