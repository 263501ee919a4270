/**
 * What application threads call. It lives in the boot loader and uses only {@code java.base}: no lambdas, no
 * {@code VarHandle}, no I/O, and for an ordinary task no lock and no allocation. No method lets a failure of its own
 * reach the caller.
 */
@NullMarked
package io.pooltrace.capture;

import org.jspecify.annotations.NullMarked;
