/** What every other part of capture needs: the JVM's insides, stack frames, and a place for our own faults. */
@NullMarked
package io.pooltrace.capture.base;

import org.jspecify.annotations.NullMarked;
