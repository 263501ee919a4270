/** Starts the measured JVMs, gives them their turns and prints the tables. docs/performance.md has the method. */
@NullMarked
package io.pooltrace.benchmarks;

import org.jspecify.annotations.NullMarked;
