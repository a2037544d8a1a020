/** Shows a route with a converter, and an event that is parked until its cause is mended. */
@NullMarked
package org.eeoutbox.shop.invoices;

import org.jspecify.annotations.NullMarked;
