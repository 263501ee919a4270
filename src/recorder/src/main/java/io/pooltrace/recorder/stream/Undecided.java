package io.pooltrace.recorder.stream;

import io.pooltrace.recording.Source;

/** A submission whose decision was not yet beside it. Its submitter was descheduled, or its offer blocked. */
final class Undecided {
    final PoolState pool;
    final Source source;
    final long nanos;
    final int hash;
    final long parent;
    final Queued task = new Queued();

    /** Whether a worker has started it, which showed that it was enqueued. */
    boolean started;

    Undecided(PoolState pool, Source source, long nanos, int hash, long parent) {
        this.pool = pool;
        this.source = source;
        this.nanos = nanos;
        this.hash = hash;
        this.parent = parent;
    }
}
