/** The {@code what-if} command. */
@NullMarked
package io.pooltrace.cli.whatif;

import org.jspecify.annotations.NullMarked;
