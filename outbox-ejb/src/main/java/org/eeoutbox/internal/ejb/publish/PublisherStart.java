package org.eeoutbox.internal.ejb.publish;

import jakarta.annotation.PostConstruct;
import jakarta.ejb.DependsOn;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.inject.Inject;

/** Makes the publisher with the application. That calls EJBs, which Liberty refuses if the first event comes during a commit. */
@Singleton(name = "OutboxPublisherStart")
@Startup
@DependsOn("OutboxEventWriter")
@TransactionManagement(TransactionManagementType.BEAN)
public class PublisherStart {
    @Inject
    private Publisher publisher;

    @PostConstruct
    void start() {
        publisher.make();
    }
}
