package org.eeoutbox.store;

import java.util.List;

/** Events of one topic in position order: either the next after the cursor, or ones that have a held row. */
public record Batch(boolean fromHeld, List<Entry> entries) {}
