package io.pooltrace.benchmarks;

/** A measured JVM did not do its work, so it gets no figure. */
final class RunFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    RunFailed(String reason) {
        super(reason);
    }
}
