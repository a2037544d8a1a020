package org.eeoutbox.internal.web.rest;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.UriInfo;
import org.eeoutbox.internal.web.Parameters;

@ApplicationPath("v1")
public class Api extends Application {
    static final int PAGE = 100;

    static Parameters query(UriInfo address) {
        return Parameters.ofQuery(address.getRequestUri().getRawQuery());
    }
}
