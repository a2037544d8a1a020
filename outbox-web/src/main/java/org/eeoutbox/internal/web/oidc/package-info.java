/** The login through an OpenID Connect provider, and its bearer tokens. */
@NullMarked
package org.eeoutbox.internal.web.oidc;

import org.jspecify.annotations.NullMarked;
