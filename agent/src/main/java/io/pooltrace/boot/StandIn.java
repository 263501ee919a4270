package io.pooltrace.boot;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks a public static method that takes the place of a call, makes that call itself and reports it. It is reached
 * through {@link Gateway} like a {@link Hook}, but its exceptions are the application's and pass, so it must catch our
 * own. Once its frame exists, not even a stack overflow can come between the call and the code after it.
 */
@Target(ElementType.METHOD)
public @interface StandIn {}
