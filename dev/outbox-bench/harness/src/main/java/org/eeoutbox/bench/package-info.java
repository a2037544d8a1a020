/** The workloads, their checks, and the baselines that every outbox is measured against. */
@NullMarked
package org.eeoutbox.bench;

import org.jspecify.annotations.NullMarked;
