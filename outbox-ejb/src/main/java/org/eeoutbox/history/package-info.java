/** The log as the record: the feed, the archive and retention. */
@NullMarked
package org.eeoutbox.history;

import org.jspecify.annotations.NullMarked;
