/** How a command talks to a running JVM. The agent uses the messages too. */
@NullMarked
package io.pooltrace.cli.live;

import org.jspecify.annotations.NullMarked;
