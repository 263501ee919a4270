/** Events, times and numbers as people and scripts read them. */
@NullMarked
package io.pooltrace.recording.text;

import org.jspecify.annotations.NullMarked;
