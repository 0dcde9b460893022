package io.trestle.params;

/** A place in a parameter file. Lines and columns count from 1; line 0 stands for the file as a whole. */
public record Location(String file, int line, int column) {
    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line + ":" + column;
    }
}
