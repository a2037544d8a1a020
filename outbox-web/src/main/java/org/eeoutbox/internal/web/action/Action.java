package org.eeoutbox.internal.web.action;

import java.util.function.Function;
import org.eeoutbox.internal.web.Parameters;
import org.jspecify.annotations.Nullable;

/**
 * What a button of the console does. Neither part keeps anything on the server, so a page of any age can act, on any node.
 *
 * @param ask counts and describes; null for an action that is taken at once
 * @param step takes one transaction. It gets what was asked for, what the question has pinned, and the {@code reason}
 */
record Action(@Nullable Function<Parameters, Question> ask, Function<Parameters, Result> step) {}
