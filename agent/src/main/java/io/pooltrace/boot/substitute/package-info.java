/** Puts our pool in the stock one's place. Defined, like that pool, only in a JVM where we may substitute. */
@NullMarked
package io.pooltrace.boot.substitute;

import org.jspecify.annotations.NullMarked;
