package io.pooltrace.recording.store;

import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary;
import org.jspecify.annotations.Nullable;

/** How to read the payloads of one version of the format. Every version frames them as {@link BlockLayout} says. */
public interface Format {
    Header header(BitReader payload) throws DamageException;

    /** A line about damage, from a restart block in the last part of a bundle. Null if the block holds none. */
    @Nullable
    String note(BitReader payload) throws DamageException;

    /** Events outside {@code span} are not passed on. */
    Events events(Span span);

    Summaries summaries();

    /** Decodes the blocks of one segment, beginning with a restart block. */
    interface Events {
        void load(BitReader payload, boolean restart) throws DamageException;

        /** Passes on the next event in time. Returns false if the block or the span is over. */
        boolean next(EventSink sink) throws DamageException;

        boolean isPastSpan();
    }

    /** Decodes the blocks of one part of summaries, beginning with a restart block. */
    interface Summaries {
        void load(BitReader payload, boolean restart) throws DamageException;

        /** Returns null at the end of the block. */
        @Nullable
        Summary next() throws DamageException;

        int remainingBits();
    }
}
