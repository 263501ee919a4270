/** The only classes on the application's class path. They open our private class loader and step aside. */
@NullMarked
package io.pooltrace.agent.entry;

import org.jspecify.annotations.NullMarked;
