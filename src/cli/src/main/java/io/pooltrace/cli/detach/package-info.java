/** The {@code detach} command. */
@NullMarked
package io.pooltrace.cli.detach;

import org.jspecify.annotations.NullMarked;
