package io.pooltrace.recording.format1;

import io.pooltrace.recording.RunInfo;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.store.BitReader;
import io.pooltrace.recording.store.DamageException;
import io.pooltrace.recording.store.Format;
import io.pooltrace.recording.store.Header;

/** Format 1. Its blocks, trailers, bit codes and histograms are those of format 2, and the store reads them. */
public final class Format1 implements Format {
    private static final int LAST_ROLE = 3;

    private Format1() {}

    /** Returns the interface, so that verifying a caller does not load this class. */
    public static Format reader() {
        return new Format1();
    }

    @Override
    public Header header(BitReader payload) throws DamageException {
        Format1Fields in = new Format1Fields();
        in.load(payload);
        int role = in.numberUpTo(LAST_ROLE, "header");
        RunInfo info = new RunInfo(
                in.amount(),
                in.text(),
                in.amount(),
                in.text(),
                in.text(),
                in.text(),
                in.text(),
                in.signedInt(),
                in.flag());
        return new Header(
                role,
                info,
                in.amount(),
                in.numberUpTo(Integer.MAX_VALUE - 1, "header"),
                new Span(in.amount(), in.amount()),
                in.oneOf(Ordinals.RUN_STATES));
    }

    @Override
    public String note(BitReader payload) throws DamageException {
        Format1Fields in = new Format1Fields();
        in.load(payload);
        in.restart();
        return in.text();
    }

    @Override
    public Events events(Span span) {
        return new Format1Events(span);
    }

    @Override
    public Summaries summaries() {
        return new Format1Summaries();
    }
}
