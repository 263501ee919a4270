package io.pooltrace.analysis.whatif;

/** Something to know before trusting a prediction. {@code serious} ones can make it wrong by a wide margin. */
public record Caveat(String id, boolean serious, String text) {}
