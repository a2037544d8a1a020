package org.eeoutbox.internal.web.rest;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.UriInfo;
import jakarta.ws.rs.ext.Provider;
import java.util.List;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.web.Parameters;

/**
 * Refuses a query that the call would not read. A limit in the wrong place would be ignored, and the action wider
 * than was meant.
 */
@Provider
public class UnreadQuery implements ContainerRequestFilter {
    @Context
    @SuppressWarnings("NullAway.Init")
    private ResourceInfo call;

    @Override
    public void filter(ContainerRequestContext request) {
        List<Class<?>> reads = List.of(call.getResourceMethod().getParameterTypes());
        boolean readsBody = reads.contains(Parameters.class);
        List<String> names = Api.query(request.getUriInfo()).given();
        if (!names.isEmpty() && !reads.contains(UriInfo.class)) {
            throw new OutboxException(Text.quote(names.get(0)) + " is not known here; this call takes "
                    + (readsBody ? "its values in the JSON body, not in the query" : "no parameters"));
        }
    }
}
