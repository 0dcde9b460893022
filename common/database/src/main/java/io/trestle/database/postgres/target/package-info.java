/** PostgreSQL as a target: its catalog, its statements and its checkpoint table. */
@NullMarked
package io.trestle.database.postgres.target;

import org.jspecify.annotations.NullMarked;
