package io.pooltrace.capture.base;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The JIT compiles this method once, by itself, and not again into each of its callers. We share the application's
 * compiler threads, and left alone they spend seconds on huge copies of our hot paths, and again after each rare branch.
 * It takes effect when the jar is packed.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface NotInlined {}
