/** Follows exceptions from the futures that workers put them in to whoever reads them, if anyone does. */
@NullMarked
package io.pooltrace.capture.future;

import org.jspecify.annotations.NullMarked;
