/** The Replicat process: reads a trail and applies its transactions to a database, exactly once. */
@NullMarked
package io.trestle.replicat;

import org.jspecify.annotations.NullMarked;
