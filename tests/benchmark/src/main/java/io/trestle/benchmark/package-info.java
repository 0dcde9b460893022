/** The program behind {@code tests/bench}: one backlog, drained by each contender in turn. */
@NullMarked
package io.trestle.benchmark;

import org.jspecify.annotations.NullMarked;
