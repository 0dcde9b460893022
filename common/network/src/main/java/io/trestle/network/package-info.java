/** The hop between two homes: identities, pairing, and both ends of the Collector protocol. */
@NullMarked
package io.trestle.network;

import org.jspecify.annotations.NullMarked;
