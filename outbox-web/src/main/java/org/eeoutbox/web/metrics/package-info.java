/** The outbox's figures in Prometheus's format. */
@NullMarked
package org.eeoutbox.web.metrics;

import org.jspecify.annotations.NullMarked;
