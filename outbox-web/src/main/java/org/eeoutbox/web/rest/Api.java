package org.eeoutbox.web.rest;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.UriInfo;
import org.eeoutbox.OutboxException;
import org.eeoutbox.web.Parameters;

@ApplicationPath("v1")
public class Api extends Application {
    static final int PAGE = 100;

    static Parameters query(UriInfo address) {
        return Parameters.ofQuery(address.getRequestUri().getRawQuery());
    }

    /** A filter in the query would be ignored, and the action wider than was meant. */
    static void noQuery(UriInfo address) {
        if (address.getRequestUri().getRawQuery() != null) {
            throw new OutboxException("The filter goes in the JSON body, not in the query");
        }
    }
}
