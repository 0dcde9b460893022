/** The program behind {@code ./demo}. */
@NullMarked
package io.trestle.demo;

import org.jspecify.annotations.NullMarked;
