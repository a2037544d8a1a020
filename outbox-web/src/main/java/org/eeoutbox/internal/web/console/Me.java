package org.eeoutbox.internal.web.console;

import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.status.Tenants;

/** What the user may do, so that the pages offer nothing else. The EJBs are what enforces it. */
@Named
@RequestScoped
public class Me {
    @Inject
    private HttpServletRequest request;

    @Inject
    private Inspection inspection;

    private Tenants tenants;

    @PostConstruct
    void start() {
        tenants = inspection.tenants();
    }

    public String getName() {
        return request.getRemoteUser();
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
