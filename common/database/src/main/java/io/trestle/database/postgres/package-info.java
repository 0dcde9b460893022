/** What PostgreSQL sources and targets have in common. */
@NullMarked
package io.trestle.database.postgres;

import org.jspecify.annotations.NullMarked;
