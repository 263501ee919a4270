/** The bundle command. */
@NullMarked
package io.pooltrace.cli.bundle;

import org.jspecify.annotations.NullMarked;
