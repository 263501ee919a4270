/** What rewritten code calls. It lives in the boot loader beside capture and keeps the same rules. */
@NullMarked
package io.pooltrace.boot;

import org.jspecify.annotations.NullMarked;
