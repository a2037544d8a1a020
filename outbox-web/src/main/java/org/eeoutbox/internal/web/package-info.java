/** The probes, and what the console and the REST API share. */
@NullMarked
package org.eeoutbox.internal.web;

import org.jspecify.annotations.NullMarked;
