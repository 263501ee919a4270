package io.pooltrace.recording;

/** The settings of a pool that can change. {@code policy} is the handler's class name without its package. */
public record Settings(int core, int max, long keepAliveMicros, boolean coreTimesOut, String policy) {}
