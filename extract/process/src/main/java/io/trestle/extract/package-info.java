/** The Extract process: from a capture to one or more trails. */
@NullMarked
package io.trestle.extract;

import org.jspecify.annotations.NullMarked;
