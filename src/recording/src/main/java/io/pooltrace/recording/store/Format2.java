package io.pooltrace.recording.store;

import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary;
import org.jspecify.annotations.Nullable;

/** Reads the format that this version writes. */
final class Format2 implements Format {
    @Override
    public Header header(BitReader payload) throws DamageException {
        FieldReader in = new FieldReader();
        in.load(payload);
        if (!in.findRecord(Tags.HEADER)) {
            throw DamageException.invalid("header");
        }
        return Header.decode(in);
    }

    @Override
    public @Nullable String note(BitReader payload) throws DamageException {
        FieldReader in = new FieldReader();
        in.load(payload);
        in.restart();
        return in.findRecord(Tags.NOTE) ? in.text() : null;
    }

    @Override
    public Events events(Span span) {
        return new DetailDecoder(span);
    }

    @Override
    public Summaries summaries() {
        return new SummaryBlocks();
    }

    private static final class SummaryBlocks implements Summaries {
        private FieldReader in = new FieldReader();
        private SummaryCodec codec = new SummaryCodec();

        @Override
        public void load(BitReader payload, boolean restart) throws DamageException {
            if (restart) {
                in = new FieldReader();
                codec = new SummaryCodec();
            }
            in.load(payload);
            if (restart) {
                in.restart();
            }
        }

        @Override
        public @Nullable Summary next() throws DamageException {
            return codec.read(in);
        }

        @Override
        public int remainingBits() {
            return in.remainingBits();
        }
    }
}
