/** The task command. */
@NullMarked
package io.pooltrace.cli.task;

import org.jspecify.annotations.NullMarked;
