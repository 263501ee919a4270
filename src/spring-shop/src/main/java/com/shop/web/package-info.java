/** A Spring Boot service that knows nothing of pooltrace. */
@NullMarked
package com.shop.web;

import org.jspecify.annotations.NullMarked;
