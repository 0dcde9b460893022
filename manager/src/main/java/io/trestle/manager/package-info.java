/** The Manager: starts and restarts groups, finds Pumps a Collector, and purges trails. */
@NullMarked
package io.trestle.manager;

import org.jspecify.annotations.NullMarked;
