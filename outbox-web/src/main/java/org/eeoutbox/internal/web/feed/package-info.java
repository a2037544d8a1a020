/** The HTTP feed. A servlet and not a REST resource, since a token logs nobody in to the container. */
@NullMarked
package org.eeoutbox.internal.web.feed;

import org.jspecify.annotations.NullMarked;
