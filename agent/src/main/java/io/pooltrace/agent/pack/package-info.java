/** Builds pooltrace.jar. It runs in the build and is not part of the jar. */
@NullMarked
package io.pooltrace.agent.pack;

import org.jspecify.annotations.NullMarked;
