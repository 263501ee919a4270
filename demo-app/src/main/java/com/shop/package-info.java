/** A small order service. It uses nothing but the JDK. */
@NullMarked
package com.shop;

import org.jspecify.annotations.NullMarked;
