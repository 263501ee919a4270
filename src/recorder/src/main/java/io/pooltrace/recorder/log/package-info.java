/** The live log and our own lines on standard error. Nothing here makes its caller wait for I/O. */
@NullMarked
package io.pooltrace.recorder.log;

import org.jspecify.annotations.NullMarked;
