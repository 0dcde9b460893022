/** The change model that every process shares: tables, rows, transactions and failures. */
@NullMarked
package io.trestle.model;

import org.jspecify.annotations.NullMarked;
