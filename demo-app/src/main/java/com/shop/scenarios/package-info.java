/** The shop on its bad days: one program for each thing that goes wrong with a pool. */
@NullMarked
package com.shop.scenarios;

import org.jspecify.annotations.NullMarked;
