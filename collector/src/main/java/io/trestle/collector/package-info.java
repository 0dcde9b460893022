/** The Collector process, which a Manager starts for the peers that send it trails. */
@NullMarked
package io.trestle.collector;

import org.jspecify.annotations.NullMarked;
