package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNullElse;

import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.web.Times;
import org.eeoutbox.internal.web.access.PageOwner;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.status.Tenants;

/** Who is looking, and what they may do, so that the pages offer nothing else. The EJBs are what enforces it. */
@Named
@RequestScoped
public class Me {
    private static final Set<String> ZONES = ZoneId.getAvailableZoneIds();

    @Inject
    private HttpServletRequest request;

    @Inject
    private Inspection inspection;

    private Tenants tenants;
    private ZoneId zone;

    @PostConstruct
    void start() {
        tenants = inspection.tenants();
        zone = Stream.of(requireNonNullElse(request.getCookies(), new Cookie[0]))
                .filter(cookie -> cookie.getName().equals("OUTBOX_ZONE"))
                .map(Cookie::getValue)
                .filter(ZONES::contains)
                .map(ZoneId::of)
                .findAny()
                .orElse(ZoneId.of("UTC"));
    }

    /** The one that the user has chosen to read times in. */
    public ZoneId getZone() {
        return zone;
    }

    public String time(Instant time) {
        return Times.show(time, zone);
    }

    public String getName() {
        return request.getRemoteUser();
    }

    public String getOwner() {
        return PageOwner.of(request);
    }

    public List<String> getTenants() {
        return Stream.ofNullable(tenants.only()).flatMap(Set::stream).sorted().toList();
    }

    public boolean isLimited() {
        return tenants.isLimited();
    }

    public boolean isReader() {
        return request.isUserInRole(Role.READ);
    }

    public boolean isOperator() {
        return request.isUserInRole(Role.OPERATE);
    }

    public boolean isTopicOperator() {
        return isOperator() && !isLimited();
    }

    public boolean isEditor() {
        return request.isUserInRole(Role.EDIT);
    }

    public boolean isEraser() {
        return request.isUserInRole(Role.ERASE);
    }
}
