/** The {@code report} command: a run thinned to a few megabytes, inside one HTML page that draws it. */
@NullMarked
package io.pooltrace.cli.report;

import org.jspecify.annotations.NullMarked;
