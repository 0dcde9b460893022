/** Parameter files: their language, the table of parameters, and what each kind of file means. */
@NullMarked
package io.trestle.params;

import org.jspecify.annotations.NullMarked;
