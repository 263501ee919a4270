/** The top command. */
@NullMarked
package io.pooltrace.cli.top;

import org.jspecify.annotations.NullMarked;
