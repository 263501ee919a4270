/** Puts the parts together inside the application's JVM. It lives in our private class loader. */
@NullMarked
package io.pooltrace.agent;

import org.jspecify.annotations.NullMarked;
