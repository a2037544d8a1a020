/** An example. {@code Checkout} publishes an event with its data, and {@code Warehouse} applies it once. */
@NullMarked
package org.eeoutbox.shop;

import org.jspecify.annotations.NullMarked;
