/** Connections to databases, and what a source must offer to GGSCI. */
@NullMarked
package io.trestle.database;

import org.jspecify.annotations.NullMarked;
