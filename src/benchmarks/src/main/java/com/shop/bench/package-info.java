/** The programs that are measured. They know nothing of pooltrace, and are outside its packages as an application is. */
@NullMarked
package com.shop.bench;

import org.jspecify.annotations.NullMarked;
