package org.eeoutbox.internal.web.rest;

import jakarta.annotation.Priority;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.Provider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.internal.web.RequestMemory;

/** Lets a body in only from a caller with the call's role, within the call's limit, and when the node has room for it. */
@Provider
@Priority(Priorities.AUTHORIZATION)
public class Admission implements ContainerRequestFilter {
    private static final int SMALL_BYTES = 8 << 10;

    @Context
    @SuppressWarnings("NullAway.Init")
    private ResourceInfo call;

    @Context
    @SuppressWarnings("NullAway.Init")
    private HttpServletRequest http;

    @Override
    public void filter(ContainerRequestContext request) throws IOException {
        if (!request.getMethod().equals("POST")) {
            return;
        }
        Needs needs = call.getResourceMethod().getAnnotation(Needs.class);
        String role = needs == null ? Role.OPERATE : needs.value();
        if (!http.isUserInRole(role)) {
            request.abortWith(Problems.answer(Response.ok(), Problem.lackingRole()));
            return;
        }
        RequestMemory.Share memory = RequestMemory.of(http);
        long limit = role.equals(Role.EDIT) ? memory.maxCorrectionBytes() : RequestMemory.MAX_BODY_BYTES;
        InputStream in = request.getEntityStream();
        long length = http.getContentLengthLong();
        // Most bodies are small, and one that has no length must not take the room of the largest.
        byte[] start = length <= limit ? in.readNBytes(SMALL_BYTES) : new byte[0];
        if (memory.addBody(length < 0 && start.length < SMALL_BYTES ? start.length : length, limit)) {
            byte[] rest = in.readNBytes((int) limit - start.length);
            if (in.read() < 0) {
                request.setEntityStream(
                        new SequenceInputStream(new ByteArrayInputStream(start), new ByteArrayInputStream(rest)));
                return;
            }
        }
        request.abortWith(Problems.answer(Response.ok(), Problem.tooLarge(limit)));
    }
}
