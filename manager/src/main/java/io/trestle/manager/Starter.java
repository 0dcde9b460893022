package io.trestle.manager;

import io.trestle.runtime.Launcher;
import io.trestle.runtime.ProcessFiles;
import io.trestle.runtime.ProcessStatus;
import io.trestle.runtime.Program;

/** See {@link Launcher#start}. */
interface Starter {
    ProcessStatus start(Program program, ProcessFiles files, String title, String... moreArguments);
}
