/** The entity, under the name by which an application's persistence unit may list it. */
@NullMarked
package org.eeoutbox.publish;

import org.jspecify.annotations.NullMarked;
