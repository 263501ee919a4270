package io.pooltrace.analysis.whatif;

/** The question has no honest answer. The message gives the reason and, where there is one, the remedy. */
public final class Declined extends RuntimeException {
    private static final long serialVersionUID = 1;

    Declined(String reason) {
        super(reason);
    }
}
