package io.pooltrace.recording;

/**
 * The JVM that a run was recorded in.
 *
 * @param zone the id of its time zone
 * @param attached whether tracing began after the JVM had started
 */
public record RunInfo(
        long start,
        String host,
        long pid,
        String mainClass,
        String javaVersion,
        String pooltraceVersion,
        String zone,
        int processors,
        boolean attached) {}
