/** What looks at the running JVM once a second, on a thread of its own: evidence, live findings and metrics. */
@NullMarked
package io.pooltrace.recorder.watch;

import org.jspecify.annotations.NullMarked;
