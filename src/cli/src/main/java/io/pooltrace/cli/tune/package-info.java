/** The {@code tune} command. */
@NullMarked
package io.pooltrace.cli.tune;

import org.jspecify.annotations.NullMarked;
