package io.pooltrace.capture.model;

/** What can be changed about a running executor. {@code policy} is the class of its rejection handler. */
public record PoolSettings(int core, int max, long keepAliveNanos, boolean coreTimesOut, String policy) {}
