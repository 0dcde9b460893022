/** Trail and checkpoint files, laid out as docs/trail-format.md specifies. */
@NullMarked
package io.trestle.trail;

import org.jspecify.annotations.NullMarked;
