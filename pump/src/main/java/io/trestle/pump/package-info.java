/** The Pump: copies a trail's blocks to other trails, here or on other hosts, without decoding them. */
@NullMarked
package io.trestle.pump;

import org.jspecify.annotations.NullMarked;
