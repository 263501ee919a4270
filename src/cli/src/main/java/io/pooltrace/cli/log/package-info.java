/** The log command. */
@NullMarked
package io.pooltrace.cli.log;

import org.jspecify.annotations.NullMarked;
