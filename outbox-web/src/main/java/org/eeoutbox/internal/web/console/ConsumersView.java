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
    private static final int TYPES = 500;

    @Inject
    private Consumers consumers;

    private List<FeedConsumer> all = List.of();
    private List<LaneLine> handlers = List.of();
    private List<TypeLine> types = List.of();

    @Override
    void load() {
        all = consumers.list();
        handlers = LaneLine.of(inspection.status()).stream()
                .filter(line -> line.lane().is(Endpoint.Kind.CONSUMER))
                .toList();
        types = TypeLine.of(handlers);
    }

    public List<LaneLine> getHandlers() {
        return handlers;
    }

    public List<TypeLine> getTypes() {
        return types.subList(0, Math.min(TYPES, types.size()));
    }

    public int getMoreTypes() {
        return Math.max(0, types.size() - TYPES);
    }

    public List<FeedConsumer> getAll() {
        return all;
    }
}
