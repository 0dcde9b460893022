package io.trestle.params;

/** What a valid parameter file means. */
public sealed interface Parameters permits ExtractParameters, ReplicatParameters, ManagerParameters, Globals {}
