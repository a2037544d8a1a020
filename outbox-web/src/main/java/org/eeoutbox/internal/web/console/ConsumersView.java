package org.eeoutbox.internal.web.console;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.operations.Consumers;
import org.eeoutbox.status.FeedConsumer;

@Named("consumers")
@RequestScoped
public class ConsumersView extends View {
    @Inject
    private Consumers consumers;

    private List<FeedConsumer> all = List.of();

    @Override
    void load() {
        all = consumers.list();
    }

    public List<FeedConsumer> getAll() {
        return all;
    }

    public String behind(FeedConsumer consumer) {
        return Words.number(consumer.behind()) + (consumer.more() ? " or more" : "");
    }
}
