/** The background side: the threads that drain capture's buffers into the recording and the log. */
@NullMarked
package io.pooltrace.recorder;

import org.jspecify.annotations.NullMarked;
