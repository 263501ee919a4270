package io.pooltrace.recorder.stream;

/** Spares mixed traffic the cost of looking for runs of like records. After a few tries in vain it allows only a rare one. */
final class Backoff {
    private static final int PATIENCE = 8;
    private static final int RARELY = 32;

    private long sincePaidOff;

    boolean allowsTry() {
        return ++sincePaidOff <= PATIENCE || (sincePaidOff & (RARELY - 1)) == 0;
    }

    void paidOff() {
        sincePaidOff = 0;
    }
}
