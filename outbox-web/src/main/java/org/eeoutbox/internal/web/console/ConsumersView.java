package org.eeoutbox.internal.web.console;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import org.eeoutbox.operations.Consumers;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.FeedConsumer;

@Named("consumers")
@RequestScoped
public class ConsumersView extends View {
    @Inject
    private Consumers consumers;

    private List<FeedConsumer> all = List.of();
    private List<LaneLine> handlers = List.of();

    @Override
    void load() {
        all = consumers.list();
        handlers = LaneLine.of(inspection.status()).stream()
                .filter(line -> line.lane().is(Endpoint.Kind.CONSUMER))
                .toList();
    }

    public List<LaneLine> getHandlers() {
        return handlers;
    }

    public List<FeedConsumer> getAll() {
        return all;
    }
}
