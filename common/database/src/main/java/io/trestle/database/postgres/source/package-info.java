/** PostgreSQL as a source: its publication, replica identities and slots. */
@NullMarked
package io.trestle.database.postgres.source;

import org.jspecify.annotations.NullMarked;
