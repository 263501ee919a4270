/** The agent's options. They are read at start-up, so this uses no regular expression, lambda or stream. */
@NullMarked
package io.pooltrace.agent.options;

import org.jspecify.annotations.NullMarked;
