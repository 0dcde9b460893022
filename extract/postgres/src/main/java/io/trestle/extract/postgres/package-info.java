/** Capture from PostgreSQL's logical decoding, through pgoutput. */
@NullMarked
package io.trestle.extract.postgres;

import org.jspecify.annotations.NullMarked;
