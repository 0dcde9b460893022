/** What Replicat asks of a target database, whichever kind it is. */
@NullMarked
package io.trestle.database.target;

import org.jspecify.annotations.NullMarked;
