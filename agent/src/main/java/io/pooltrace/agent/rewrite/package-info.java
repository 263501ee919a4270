/** Changes to class files: construction sites, and advice on the stock pools. */
@NullMarked
package io.pooltrace.agent.rewrite;

import org.jspecify.annotations.NullMarked;
