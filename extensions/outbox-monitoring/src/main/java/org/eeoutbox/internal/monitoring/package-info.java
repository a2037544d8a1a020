/** Probes and Prometheus metrics, in whichever web module has this jar. */
@NullMarked
package org.eeoutbox.internal.monitoring;

import org.jspecify.annotations.NullMarked;
