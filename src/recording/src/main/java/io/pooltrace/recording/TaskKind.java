package io.pooltrace.recording;

import org.jspecify.annotations.Nullable;

/**
 * What a task is and where it came from. The recorder reuses one instance for equal kinds, so a writer may compare by
 * identity first.
 *
 * @param type the application's class, or for a lambda {@code com.shop.Orders$$Lambda}
 * @param site the application frame that submitted it; known only for sampled submissions
 */
public record TaskKind(String type, @Nullable String site) {
    public static final TaskKind UNKNOWN = new TaskKind("unknown", null);
}
