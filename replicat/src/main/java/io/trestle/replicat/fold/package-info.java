/** Folds changes into a few statements for each table, where the target can't tell that from applying each. */
@NullMarked
package io.trestle.replicat.fold;

import org.jspecify.annotations.NullMarked;
