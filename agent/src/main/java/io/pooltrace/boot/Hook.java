package io.pooltrace.boot;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks a public static void method that advice calls. The build gives {@link Gateway} a method of the same name and
 * type, which calls this one and keeps whatever it throws from the application.
 */
@Target(ElementType.METHOD)
public @interface Hook {}
