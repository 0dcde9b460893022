package io.trestle.params;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.model.TableName;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes parameter files into a throw-away home and reads them back. */
record TestHome(Path root) {
    static final String EXTRACT = "EXTRACT ext1\nSOURCEDB shop@db1:5432, USERID gg\nEXTTRAIL ./dirdat/lt\n";
    static final String REPLICAT = "REPLICAT rep1\nTARGETDB shop@db2:5432, USERID gg\n";

    Path write(String name, String text) {
        return write(name, text.getBytes(StandardCharsets.UTF_8));
    }

    Path write(String name, byte[] bytes) {
        try {
            Path file = root.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.write(file, bytes);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    ParameterFile read(String text) {
        return ParameterFile.read(root, write("dirprm/a.prm", text));
    }

    List<String> errors(String text) {
        return read(text).errors().stream().map(Diagnostic::toString).toList();
    }

    String onlyError(String text) {
        List<String> errors = errors(text);
        assertThat(errors).hasSize(1);
        return errors.get(0);
    }

    String notes(String text) {
        ParameterFile file = read(text);
        assertThat(file.errors()).isEmpty();
        return file.notes().toString();
    }

    /** The patterns that the given lines send to an Extract's one trail. */
    List<String> tables(String lines) {
        return read(EXTRACT + lines).extract().selection().includes().stream()
                .map(TablePattern::toString)
                .toList();
    }

    static TableName table(String dotted) {
        return new TableName(dotted.split("\\.")[0], dotted.split("\\.")[1]);
    }
}
