/** What every Trestle process needs: its home, status, reports, statistics and command socket. */
@NullMarked
package io.trestle.runtime;

import org.jspecify.annotations.NullMarked;
