/** GGSCI, the command shell, and the small tools that share its libraries. */
@NullMarked
package io.trestle.ggsci;

import org.jspecify.annotations.NullMarked;
