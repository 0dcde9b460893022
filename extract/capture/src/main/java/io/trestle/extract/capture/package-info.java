/** The seam between the Extract process and each kind of database log. */
@NullMarked
package io.trestle.extract.capture;

import org.jspecify.annotations.NullMarked;
