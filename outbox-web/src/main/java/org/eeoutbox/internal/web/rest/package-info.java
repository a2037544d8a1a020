/** The REST API, which {@code v1/openapi.yaml} describes. */
@NullMarked
package org.eeoutbox.internal.web.rest;

import org.jspecify.annotations.NullMarked;
