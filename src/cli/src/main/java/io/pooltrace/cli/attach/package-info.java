/** The {@code attach} command. */
@NullMarked
package io.pooltrace.cli.attach;

import org.jspecify.annotations.NullMarked;
