/** The {@code diagnose} command. */
@NullMarked
package io.pooltrace.cli.diagnose;

import org.jspecify.annotations.NullMarked;
