/** The command line's entry and what its commands share. Each command has a package below this one. */
@NullMarked
package io.pooltrace.cli;

import org.jspecify.annotations.NullMarked;
