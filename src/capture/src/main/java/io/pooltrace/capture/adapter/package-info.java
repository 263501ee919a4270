/** One adapter for each kind of executor. Nothing outside this package, and the advice, asks which kind it has. */
@NullMarked
package io.pooltrace.capture.adapter;

import org.jspecify.annotations.NullMarked;
