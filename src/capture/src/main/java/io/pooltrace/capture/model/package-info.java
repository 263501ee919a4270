/** The words in which executors describe themselves and their decisions. A recording uses the same ones. */
@NullMarked
package io.pooltrace.capture.model;

import org.jspecify.annotations.NullMarked;
