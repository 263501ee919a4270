package io.pooltrace.agent.rewrite;

import java.util.Set;

/** Which classes get advice. A name is looked up for every class that the JVM loads, and the advice only if it is here. */
final class Advised {
    static final String POOL = "java/util/concurrent/ThreadPoolExecutor";
    static final String TOMCAT_POOL = "org/apache/tomcat/util/threads/ThreadPoolExecutor";
    static final String SCHEDULED_POOL = "java/util/concurrent/ScheduledThreadPoolExecutor";

    private static final String DISCARD_OLDEST = POOL + "$DiscardOldestPolicy";
    private static final String SPRING_BEAN = "org/springframework/scheduling/concurrent/ExecutorConfigurationSupport";

    static final Set<String> CLASSES = Set.of(POOL, TOMCAT_POOL, SCHEDULED_POOL, DISCARD_OLDEST, SPRING_BEAN);

    private Advised() {}

    /** Each case calls a factory: a {@code new} here would make the verifier load every advice at start-up. */
    static Advice adviceFor(String className) {
        return switch (className) {
            case POOL, TOMCAT_POOL, SCHEDULED_POOL, DISCARD_OLDEST -> PoolAdvice.create();
            case SPRING_BEAN -> SpringAdvice.create();
            default -> throw new IllegalArgumentException(className);
        };
    }
}
