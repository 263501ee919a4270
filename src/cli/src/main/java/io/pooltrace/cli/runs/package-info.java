/** The runs command. */
@NullMarked
package io.pooltrace.cli.runs;

import org.jspecify.annotations.NullMarked;
