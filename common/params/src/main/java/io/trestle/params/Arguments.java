package io.trestle.params;

import io.trestle.model.Abend;
import io.trestle.params.ParameterDefinition.Option;
import io.trestle.params.ParameterDefinition.Support;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What follows a statement's keyword, read against the statement's definition. */
final class Arguments {
    private final ParameterDefinition definition;
    private final String name;
    private final Cursor cursor;
    private final Diagnostics diagnostics;

    Arguments(ParameterDefinition definition, String name, List<Token> tokens, Diagnostics diagnostics) {
        this.definition = definition;
        this.name = name;
        this.cursor = new Cursor(tokens);
        this.diagnostics = diagnostics;
    }

    Cursor cursor() {
        return cursor;
    }

    /** The next implemented option, or null at the end. Notes the ignored ones and abends on any other word. */
    @Nullable
    String option() {
        while (cursor.hasNext()) {
            Token token = cursor.next();
            Option option = definition.option(token.text()).orElseThrow(() -> unknown(token));
            String title = option.name() + " in " + name;
            if (option.support() == Support.IMPLEMENTED) {
                return option.name();
            }
            if (option.support() == Support.REFUSED) {
                String refusal = ParameterDefinition.refusal(title, option.summary());
                Token next = cursor.peek();
                if (next == null || next.kind() != Token.Kind.OPEN) {
                    throw Diagnostics.mistake(refusal, "");
                }
                // Its extent is known, so the options after it can be checked too.
                diagnostics.error(token.location(), refusal);
                cursor.skipValue(option.name());
                continue;
            }
            diagnostics.note(token.location(), ParameterDefinition.ignoredNote(title, option.summary()));
            for (int i = 0; i < option.values(); i++) {
                cursor.skipValue(option.name());
            }
        }
        return null;
    }

    /** Checks that only ignored options remain. */
    void end() {
        if (definition.options().isEmpty()) {
            cursor.end(name);
        } else if (option() != null) {
            throw Diagnostics.mistake(cursor.last() + " appears twice in " + name + ".", "");
        }
    }

    private Abend unknown(Token token) {
        List<String> names = definition.options().stream().map(Option::name).toList();
        Optional<String> suggestion = Spelling.nearest(token.text(), names).map(near -> "did you mean " + near + "?");
        if (definition.option("PASSWORD").isPresent()) {
            return Diagnostics.mistake(
                    "this word is not an option of " + name + ".",
                    suggestion
                            .filter(unused -> !token.secret())
                            .orElse("put a URL or password that holds a comma or a blank in double quotes."));
        }
        return Diagnostics.mistake(
                token + " is not an option of " + name + ".", suggestion.orElse("the form is " + definition.syntax()));
    }
}
