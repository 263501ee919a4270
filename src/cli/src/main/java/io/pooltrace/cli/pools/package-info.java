/** The pools command. */
@NullMarked
package io.pooltrace.cli.pools;

import org.jspecify.annotations.NullMarked;
